#nullable enable
using System;
using System.Globalization;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>A square, counted from 0 at White's left corner a1.</summary>
    public readonly struct Square : IEquatable<Square>
    {
        private const int Letters = 26;

        // The only field, so that native code fills a span of squares in place.
        internal readonly outflank_square Raw;

        /// <summary>Whether it is on the board is checked where it is used.</summary>
        public Square(int file, int rank) => Raw = new outflank_square { file = file, rank = rank };

        /// <summary>0 is file a.</summary>
        public int File => Raw.file;

        /// <summary>0 is rank 1.</summary>
        public int Rank => Raw.rank;

        /// <summary>Reads a name such as "f4", in either case and with spaces around it.</summary>
        /// <exception cref="FormatException">It is not a letter and then a number from 1 up.</exception>
        public static Square Parse(string name)
        {
            string text = Errors.NotNull(name, nameof(name)).Trim();
            int file = text.Length == 0 ? -1 : (text[0] | ' ') - 'a';
            if (file is >= 0 and < Letters && int.TryParse(text.AsSpan(1), NumberStyles.None, CultureInfo.InvariantCulture, out int rank) && rank > 0)
            {
                return new Square(file, rank - 1);
            }
            throw new FormatException($"\"{name}\" is not the name of a square, such as \"f4\".");
        }

        /// <summary>Its name, such as "f4".</summary>
        public override string ToString() =>
            File is >= 0 and < Letters && Rank >= 0 ? $"{(char)('a' + File)}{Rank + 1L}" : $"({File}, {Rank})";

        /// <inheritdoc/>
        public bool Equals(Square other) => File == other.File && Rank == other.Rank;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Square square && Equals(square);

        /// <inheritdoc/>
        public override int GetHashCode() => Rank * Letters + File;

        /// <summary>Whether two squares are the same.</summary>
        public static bool operator ==(Square left, Square right) => left.Equals(right);

        /// <summary>Whether two squares differ.</summary>
        public static bool operator !=(Square left, Square right) => !left.Equals(right);

        internal static Square? Of(outflank_square raw) => raw.file == OUTFLANK_NONE ? null : new Square(raw.file, raw.rank);
    }
}
