#nullable enable
using Outflank.Native;

namespace Outflank
{
    /// <summary>
    /// Bounds on one choice, which ends at the first that it meets. 0 sets no bound. If any is set, they
    /// replace those of the agent's spec. A level that it names keeps its nodes, unless those are set.
    /// </summary>
    public struct Limits
    {
        /// <summary>The iterations of alphabeta, each a turn further in Bayonet and half of one in Manevar.</summary>
        public uint Depth { get; set; }

        /// <summary>The positions to look at; for mcts, the simulations.</summary>
        public ulong Nodes { get; set; }

        /// <summary>The time, in milliseconds.</summary>
        public ulong Millis { get; set; }

        internal unsafe outflank_limits Raw => new outflank_limits { size = (uint)sizeof(outflank_limits), depth = Depth, nodes = Nodes, millis = Millis };
    }

    /// <summary>An agent's answer.</summary>
    public readonly struct Choice
    {
        private readonly outflank_choice raw;

        internal Choice(outflank_choice raw) => this.raw = raw;

        /// <summary>The id of a legal action.</summary>
        public int Action => raw.action;

        /// <summary>How the agent rates its prospects: from -1, a certain loss, to 1, a certain win.</summary>
        public float Value => raw.value;

        /// <summary>The last depth that it searched in full; for mcts, the tree's greatest.</summary>
        public uint Depth => raw.depth;

        /// <summary>The positions that it looked at; for mcts, the simulations.</summary>
        public ulong Nodes => raw.nodes;

        /// <summary>Whether <see cref="Agent.Stopper"/> cut it short.</summary>
        public bool Stopped => raw.stopped != 0;
    }
}
