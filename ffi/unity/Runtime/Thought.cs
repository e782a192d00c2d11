#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>A choice in the making, for a frame loop without threads. However it is sliced, the choice is the same.</summary>
    public sealed unsafe class Thought : IDisposable
    {
        private readonly Handle<outflank_thought> handle;

        internal Thought(outflank_thought* native) => handle = new Handle<outflank_thought>(native, nameof(Thought), t => outflank_thought_free(t));

        /// <summary>Looks at so many more positions, or simulations for mcts, and tells whether the choice is made.</summary>
        public bool Think(int nodes)
        {
            using var thought = handle.Use();
            int done;
            Errors.Check(outflank_thought_think(thought.Pointer, Errors.NotNegative(nodes, nameof(nodes)), &done));
            return done != 0;
        }

        /// <summary>The best action so far. There is one from the start.</summary>
        public Choice Best() => new Choice(handle.Get(new outflank_choice { size = (uint)sizeof(outflank_choice) }, (t, v) => outflank_thought_best(t, v)));

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => handle.Dispose();
    }
}
