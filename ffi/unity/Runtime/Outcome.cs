#nullable enable
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>Why a game ended.</summary>
    public enum Reason : byte
    {
        /// <summary>It goes on. Only <see cref="Outputs.Reason"/> holds this.</summary>
        None = OUTFLANK_REASON_NONE,
        /// <summary>B13: a freed prisoner reached his home rank.</summary>
        Escaped = OUTFLANK_REASON_ESCAPED,
        /// <summary>B14: a prisoner was captured.</summary>
        PrisonerCaptured = OUTFLANK_REASON_PRISONER_CAPTURED,
        /// <summary>B15: a side has no fighter left.</summary>
        SoldiersCaptured = OUTFLANK_REASON_SOLDIERS_CAPTURED,
        /// <summary>B16: a side's clock ran out.</summary>
        OutOfTime = OUTFLANK_REASON_OUT_OF_TIME,
        /// <summary>B17, M22: the side to move has no action.</summary>
        NoMoves = OUTFLANK_REASON_NO_MOVES,
        /// <summary>B18, M23: the turn limit was reached.</summary>
        TurnLimit = OUTFLANK_REASON_TURN_LIMIT,
        /// <summary>M19: a Leader was captured.</summary>
        LeaderCaptured = OUTFLANK_REASON_LEADER_CAPTURED,
        /// <summary>M20: only the two Leaders are left.</summary>
        BareLeaders = OUTFLANK_REASON_BARE_LEADERS,
        /// <summary>M21: no turn saves the Leader.</summary>
        Checkmate = OUTFLANK_REASON_CHECKMATE,
        /// <summary>A player gave an illegal action where that loses the game, or did not play.</summary>
        Forfeit = OUTFLANK_REASON_FORFEIT,
        /// <summary>A player gave up. See <see cref="State.Conclude"/>.</summary>
        Resignation = OUTFLANK_REASON_RESIGNATION,
        /// <summary>A player took too long to think.</summary>
        Timeout = OUTFLANK_REASON_TIMEOUT,
        /// <summary>The players agreed on the result.</summary>
        Agreement = OUTFLANK_REASON_AGREEMENT,
    }

    /// <summary>How a game ended.</summary>
    public readonly unsafe struct Outcome
    {
        private readonly outflank_outcome raw;

        internal Outcome(outflank_outcome raw) => this.raw = raw;

        /// <summary>Null for a draw, and at the turn limit.</summary>
        public Player? Winner => raw.winner == OUTFLANK_NONE ? null : (Player)raw.winner;

        /// <summary>Why it ended.</summary>
        public Reason Reason => (Reason)raw.reason;

        /// <summary>The rule book's name for the reason, such as "leader_captured".</summary>
        public string ReasonName => Buffers.Text((_, reason, b, c, n) => outflank_reason_name(reason, b, c, n), raw.reason);

        /// <summary>Whether the turn limit cut it short.</summary>
        public bool Truncated => raw.truncated != 0;

        /// <summary>Such as "White wins: Checkmate".</summary>
        public override string ToString() => $"{Winner?.ToString() ?? "Nobody"} wins: {Reason}";

        internal static Outcome? Of(outflank_outcome raw) => raw.reason == OUTFLANK_REASON_NONE ? null : new Outcome(raw);
    }
}
