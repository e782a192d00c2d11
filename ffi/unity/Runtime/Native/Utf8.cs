#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Outflank.Native
{
    /// <summary>A string as UTF-8 outside the managed heap, so that passing it makes no garbage.</summary>
    internal readonly unsafe struct Utf8 : IDisposable
    {
        // Half a surrogate pair is an ArgumentException, not a silent U+FFFD.
        private static readonly Encoding Strict = new UTF8Encoding(false, throwOnInvalidBytes: true);

        public readonly byte* Start;
        public readonly nuint Length;

        public Utf8(string? text, string parameter)
        {
            int length = Strict.GetByteCount(text ?? throw new ArgumentNullException(parameter));
            Start = (byte*)Marshal.AllocHGlobal(Math.Max(length, 1));
            fixed (char* characters = text)
            {
                Length = (nuint)Strict.GetBytes(characters, text.Length, Start, length);
            }
        }

        /// <summary>Text that may be left out, and is then a null pointer.</summary>
        public static Utf8 Optional(string? text) => text == null ? default : new Utf8(text, nameof(text));

        /// <summary>Reads text that ends at a NUL.</summary>
        public static string Read(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Start);
    }
}
