#nullable enable
using System;
using System.Collections.Generic;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    public sealed unsafe partial class State
    {
        /// <summary>Every way to finish the turn, as ids, made as it is asked for, from the position as it is now. A side's whole set-up counts as one turn here.</summary>
        /// <param name="distinct">Only the first that reaches each position.</param>
        public IEnumerable<ushort[]> LegalTurns(bool distinct = false) => TurnList.Of(Copy(), distinct);

        /// <summary>Plays the rest of a turn, or nothing. A last end may be left out, or be given needlessly.</summary>
        /// <exception cref="OutflankException">An action is illegal, or comes after the turn's end.</exception>
        public void ApplyTurn(ReadOnlySpan<ushort> ids)
        {
            const int Room = 8;
            var turn = new outflank_turn { len = (uint)ids.Length };
            ids.Slice(0, Math.Min(ids.Length, Room)).CopyTo(new Span<ushort>(turn.ids, Room));
            using var state = Handle.Use();
            Errors.Check(outflank_state_apply_turn(state.Pointer, &turn));
        }

        /// <inheritdoc cref="ApplyTurn(ReadOnlySpan{ushort})"/>
        public void ApplyTurn(string actions)
        {
            using var text = new Utf8(actions, nameof(actions));
            using var state = Handle.Use();
            Errors.Check(outflank_state_apply_turn_text(state.Pointer, text.Start, text.Length));
        }

        /// <summary>Whether the side to act wins by force by the end of so many of its turns, the one under way being the first.</summary>
        /// <param name="turns">From 1 to 32.</param>
        /// <param name="nodes">The answer is exact, or unknown after so many positions; 0 is some seconds' worth.</param>
        /// <exception cref="OutflankException">The set-up is not over, or the game is.</exception>
        public Solution Solve(int turns, ulong nodes = 0)
        {
            var solution = new outflank_solution { size = (uint)sizeof(outflank_solution) };
            using var copy = Copy();
            using var state = copy.Handle.Use();
            Errors.Check(outflank_state_solve(state.Pointer, (uint)Errors.NotNegative(turns, nameof(turns)), nodes, &solution));
            return new Solution(&solution);
        }
    }

    /// <summary>An iterator cannot be in an unsafe class.</summary>
    internal static class TurnList
    {
        public static IEnumerable<ushort[]> Of(State state, bool distinct)
        {
            using var turns = Begin(state, distinct);
            for (var turn = Next(turns); turn.Length > 0; turn = Next(turns))
            {
                yield return turn;
            }
        }

        private static unsafe Handle<outflank_turns> Begin(State state, bool distinct)
        {
            using var lease = state.Handle.Use();
            outflank_turns* native;
            Errors.Check(outflank_state_legal_turns(lease.Pointer, distinct ? 1 : 0, &native));
            return new Handle<outflank_turns>(native, nameof(State.LegalTurns), t => outflank_turns_free(t));
        }

        private static unsafe ushort[] Next(Handle<outflank_turns> turns)
        {
            var turn = turns.Get(default(outflank_turn), (t, v) => outflank_turns_next(t, v));
            return new Span<ushort>(turn.ids, (int)turn.len).ToArray();
        }
    }
}
