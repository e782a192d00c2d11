#nullable enable
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>One of the two players.</summary>
    public enum Player
    {
        /// <summary>The player who starts, from rank 1.</summary>
        White = OUTFLANK_WHITE,
        /// <summary>The other player.</summary>
        Black = OUTFLANK_BLACK,
    }

    /// <summary>A piece on its square.</summary>
    public readonly unsafe struct Piece
    {
        // The only field, so that native code fills a span of pieces in place.
        private readonly outflank_piece raw;

        internal Piece(outflank_piece raw) => this.raw = raw;

        /// <summary>Where it stands.</summary>
        public Square Square => new Square(raw.square.file, raw.square.rank);

        /// <summary>Whose colour it has. A prisoner has his rescuer's.</summary>
        public Player Player => (Player)raw.player;

        /// <summary>Its letter in a position, a capital for White.</summary>
        public char Letter => (char)raw.letter;

        /// <summary>Its name in the rule book, such as "heavy infantry". Each read makes a string.</summary>
        public string Name
        {
            get
            {
                var copy = raw;
                return Utf8.Read(copy.name);
            }
        }

        /// <summary>Such as "White archer on d1".</summary>
        public override string ToString() => $"{Player} {Name} on {Square}";
    }
}
