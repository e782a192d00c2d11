#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>The native library.</summary>
    public static unsafe class Library
    {
        private static volatile bool loaded;

        /// <summary>Its release, such as "1.1.0".</summary>
        public static string Version
        {
            get
            {
                Load();
                return Utf8.Read(outflank_version());
            }
        }

        /// <summary>Every game as JSON, with its house rules, observation planes, pieces and rule numbers.</summary>
        public static string GamesJson() => Buffers.Text((_, _, b, c, n) => outflank_games_json(b, c, n), 0);

        /// <summary>
        /// Loads the library and checks its ABI version. Every way of making an object does so too.
        /// </summary>
        /// <exception cref="DllNotFoundException">There is no library for this platform.</exception>
        /// <exception cref="OutflankException">It is too old or too new.</exception>
        public static void Load()
        {
            // Not a static constructor, which would hide the cause in a TypeInitializationException.
            if (loaded)
            {
                return;
            }
            try
            {
                Errors.Check(outflank_check_abi(OUTFLANK_ABI_VERSION));
            }
            catch (DllNotFoundException missing)
            {
                throw new DllNotFoundException(
                    "Outflank's native library could not be loaded. In Unity, install a package tarball whose "
                    + "Plugins folder has this platform; elsewhere, put the library beside the program.", missing);
            }
            loaded = true;
        }
    }
}
