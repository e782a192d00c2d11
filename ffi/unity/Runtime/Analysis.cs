#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>A turn, and what a search makes of it.</summary>
    public sealed unsafe class Line
    {
        internal Line(outflank_line* raw)
        {
            Actions = new Span<ushort>(raw->actions.ids, (int)raw->actions.len).ToArray();
            Continuation = new Span<ushort>(raw->continuation, (int)raw->continuation_len).ToArray();
            Value = raw->value;
            WinsIn = raw->wins_in == 0 ? null : (int?)raw->wins_in;
        }

        /// <summary>The ids of the actions that finish the turn under way.</summary>
        public ushort[] Actions { get; }

        /// <summary>Those of the whole turns that the search expects to follow.</summary>
        public ushort[] Continuation { get; }

        /// <summary>The prospects of the side to act: from -1, a proven loss, to 1, a proven win.</summary>
        public float Value { get; }

        /// <summary>If a result is proven, the most turns that the winner needs; negative for a loss.</summary>
        public int? WinsIn { get; }
    }

    /// <summary>What <see cref="State.Solve"/> has found out.</summary>
    public enum Solved
    {
        /// <summary>It could not tell within its limit.</summary>
        Unknown = OUTFLANK_SOLVED_UNKNOWN,
        /// <summary>The side to act wins, whatever the other does.</summary>
        Win = OUTFLANK_SOLVED_WIN,
        /// <summary>The other side can hold out.</summary>
        NoWin = OUTFLANK_SOLVED_NO_WIN,
    }

    /// <summary>Whether there is a forced win, and how.</summary>
    public sealed unsafe class Solution
    {
        internal Solution(outflank_solution* raw)
        {
            Result = (Solved)raw->result;
            Unique = raw->unique == OUTFLANK_NONE ? null : (bool?)(raw->unique != 0);
            Nodes = raw->nodes;
            Line = new ushort[raw->num_turns][];
            for (int turn = 0, first = 0; turn < Line.Length; first += raw->turn_lens[turn++])
            {
                Line[turn] = new Span<ushort>(raw->line + first, raw->turn_lens[turn]).ToArray();
            }
        }

        /// <summary>Whether there is a forced win.</summary>
        public Solved Result { get; }

        /// <summary>After a win: both sides' turns, as ids, to the end of the game. It need not be the shortest.</summary>
        public ushort[][] Line { get; }

        /// <summary>After a win: whether all winning first turns reach one position, if that is known.</summary>
        public bool? Unique { get; }

        /// <summary>The positions that were looked at.</summary>
        public ulong Nodes { get; }
    }
}
