#nullable enable
using System.Collections.Generic;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>Where the games of a batch start. A type named Start would be hidden by the method of a MonoBehaviour.</summary>
    public enum BatchStart
    {
        /// <summary>At the usual start, or at the given positions.</summary>
        Usual = OUTFLANK_START_USUAL,
        /// <summary>Games of Bayonet start after a uniformly random placement.</summary>
        RandomPlacement = OUTFLANK_START_RANDOM_PLACEMENT,
    }

    /// <summary>What a batch does with an illegal action.</summary>
    public enum OnIllegal
    {
        /// <summary>The step throws, and no game changes.</summary>
        Raise = OUTFLANK_ON_ILLEGAL_RAISE,
        /// <summary>The action loses its game, by <see cref="Reason.Forfeit"/>.</summary>
        Forfeit = OUTFLANK_ON_ILLEGAL_FORFEIT,
    }

    /// <summary>The colours that the caller plays in a batch. An opponent plays the other within each reset and step.</summary>
    public enum Seat
    {
        /// <summary>Both.</summary>
        Both = OUTFLANK_SEAT_BOTH,
        /// <summary>White.</summary>
        White = OUTFLANK_SEAT_WHITE,
        /// <summary>Black.</summary>
        Black = OUTFLANK_SEAT_BLACK,
        /// <summary>One, drawn anew for each game.</summary>
        Random = OUTFLANK_SEAT_RANDOM,
    }

    /// <summary>The settings of a <see cref="Batch"/>.</summary>
    public sealed class BatchOptions
    {
        /// <summary>The seed of all randomness.</summary>
        public ulong Seed { get; set; }

        /// <summary>The most threads to use, the caller's included; 0 is one for each core.</summary>
        public int Threads { get; set; }

        /// <summary>Positions to start from, dealt round in order.</summary>
        public IEnumerable<string>? Positions { get; set; }

        /// <summary>Where games start.</summary>
        public BatchStart Start { get; set; }

        /// <summary>What an illegal action does.</summary>
        public OnIllegal OnIllegal { get; set; }

        /// <summary>The colours that the caller plays.</summary>
        public Seat Seat { get; set; }

        /// <summary>The spec of the <see cref="Agent"/> that plays the other colour; null for "random".</summary>
        public string? Opponent { get; set; }

        /// <summary>Whether it keeps each game's actions, so that the batch's states have their histories.</summary>
        public bool Record { get; set; }

        /// <summary>A promise that every call gets the same <see cref="Outputs.ActionMask"/>, which you only read. The batch then changes only the values that differ.</summary>
        public bool Borrow { get; set; }
    }
}
