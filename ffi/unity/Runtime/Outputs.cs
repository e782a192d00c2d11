#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>
    /// The caller's arrays for one call of a batch or a search, each with a row for every game. One that
    /// is left empty is not computed.
    /// </summary>
    /// <remarks>
    /// Rewards, Terminated, Truncated and Reason describe the game that a step ended, and are 0 where it
    /// ended none. The others describe the position to act in next.
    /// </remarks>
    public unsafe ref struct Outputs
    {
        /// <summary>Rows of <see cref="Rules.ObservationLen"/>, from the acting player's side.</summary>
        public Span<byte> Observation;

        /// <summary>The same values as floats, in place of <see cref="Observation"/>.</summary>
        public Span<float> FloatObservation;

        /// <summary>Observations in the order (rank, file, plane), in place of (plane, rank, file).</summary>
        public bool ChannelsLast;

        /// <summary>Rows of <see cref="Rules.NumActions"/>: 1 for a legal action and otherwise 0.</summary>
        public Span<sbyte> ActionMask;

        /// <summary>Rows of <see cref="Rules.MaxLegalActions"/>: the legal ids, ascending, and then -1.</summary>
        public Span<short> LegalActions;

        /// <summary>The number of legal actions.</summary>
        public Span<int> LegalCounts;

        /// <summary>The side to act: 0 for White, 1 for Black.</summary>
        public Span<sbyte> Player;

        /// <summary>Rows of two: White's reward and Black's, each 1, -1 or 0.</summary>
        public Span<float> Rewards;

        /// <summary>Whether the game was won, drawn or forfeited.</summary>
        public Span<bool> Terminated;

        /// <summary>Whether the game reached the turn limit.</summary>
        public Span<bool> Truncated;

        /// <summary>Why the game ended.</summary>
        public Span<Reason> Reason;

        internal delegate int Writer<T, TArgument>(T* native, TArgument argument, outflank_outputs* outputs) where T : unmanaged;

        internal static uint Format(bool floats, bool channelsLast) =>
            (floats ? OUTFLANK_FORMAT_FLOAT : OUTFLANK_FORMAT_DEFAULT) | (channelsLast ? OUTFLANK_FORMAT_CHANNELS_LAST : 0);

        /// <summary>Pins every span for one native call.</summary>
        internal readonly void Write<T, TArgument>(Handle<T> handle, Writer<T, TArgument> writer, TArgument argument) where T : unmanaged
        {
            bool floats = !FloatObservation.IsEmpty;
            if (floats && !Observation.IsEmpty)
            {
                throw new ArgumentException("Give Observation or FloatObservation, not both.", "outputs");
            }
            using var lease = handle.Use();
            fixed (void* bytes = Observation, singles = FloatObservation, mask = ActionMask, legal = LegalActions, counts = LegalCounts,
                player = Player, rewards = Rewards, terminated = Terminated, truncated = Truncated, reason = Reason)
            {
                var raw = new outflank_outputs
                {
                    size = (uint)sizeof(outflank_outputs),
                    format = Format(floats, ChannelsLast),
                    observation = floats ? singles : bytes,
                    observation_capacity = (nuint)(floats ? FloatObservation.Length : Observation.Length),
                    action_mask = (sbyte*)mask,
                    action_mask_capacity = (nuint)ActionMask.Length,
                    legal_actions = (short*)legal,
                    legal_actions_capacity = (nuint)LegalActions.Length,
                    legal_counts = (int*)counts,
                    legal_counts_capacity = (nuint)LegalCounts.Length,
                    player = (sbyte*)player,
                    player_capacity = (nuint)Player.Length,
                    rewards = (float*)rewards,
                    rewards_capacity = (nuint)Rewards.Length,
                    terminated = (byte*)terminated,
                    terminated_capacity = (nuint)Terminated.Length,
                    truncated = (byte*)truncated,
                    truncated_capacity = (nuint)Truncated.Length,
                    reason = (byte*)reason,
                    reason_capacity = (nuint)Reason.Length,
                };
                Errors.Check(writer(lease.Pointer, argument, &raw));
            }
        }
    }
}
