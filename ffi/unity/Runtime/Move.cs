#nullable enable
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>What an action does.</summary>
    public enum ActionKind
    {
        /// <summary>A piece goes to an empty square: f4-f6. In Bayonet it may capture pieces beside it.</summary>
        Move = OUTFLANK_ACTION_MOVE,
        /// <summary>A Manevar piece goes to an enemy's square: f6xg7.</summary>
        Capture = OUTFLANK_ACTION_CAPTURE,
        /// <summary>A Manevar piece removes an enemy and stays where it is: d5:d9.</summary>
        Shot = OUTFLANK_ACTION_SHOT,
        /// <summary>A Manevar player gives up a piece: sac@e6.</summary>
        Sacrifice = OUTFLANK_ACTION_SACRIFICE,
        /// <summary>A Bayonet piece is set up: @c1.</summary>
        Place = OUTFLANK_ACTION_PLACE,
        /// <summary>A Bayonet captive is taken one square: d1-d2.</summary>
        Step = OUTFLANK_ACTION_STEP,
        /// <summary>A Bayonet captive is freed: free.</summary>
        Free = OUTFLANK_ACTION_FREE,
        /// <summary>The rest of the turn is declined: end.</summary>
        End = OUTFLANK_ACTION_END,
    }

    /// <summary>An action of any kind, taken apart. The name Action is System's.</summary>
    public readonly unsafe struct Move
    {
        // The only field, so that native code fills a span of moves in place.
        private readonly outflank_action raw;

        internal Move(outflank_action raw) => this.raw = raw;

        /// <summary>Its id in the position where it is played; -1 if it is illegal there.</summary>
        public int Id => raw.id;

        /// <summary>What it does.</summary>
        public ActionKind Kind => (ActionKind)raw.kind;

        /// <summary>The square of the piece that moves, captures, shoots or is stepped.</summary>
        public Square? From => Square.Of(raw.from);

        /// <summary>The destination, the target, or the square of a placement or a sacrifice.</summary>
        public Square? To => Square.Of(raw.to);

        /// <summary>The action in the game's notation. Each read makes a string.</summary>
        public string Text
        {
            get
            {
                var copy = raw;
                return Utf8.Read(copy.text);
            }
        }

        /// <summary>Its <see cref="Text"/>.</summary>
        public override string ToString() => Text;
    }
}
