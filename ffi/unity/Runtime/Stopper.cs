#nullable enable
using System;
using Outflank.Native;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>Stops an <see cref="Agent"/>, or hurries a <see cref="Batch"/>, from any thread. It is disposed with its owner.</summary>
    public sealed unsafe class Stopper
    {
        private readonly Handle<outflank_stopper> handle;

        internal Stopper(IntPtr native) => handle = new Handle<outflank_stopper>((outflank_stopper*)native, nameof(Stopper), s => outflank_stopper_free(s));

        /// <summary>
        /// Makes an agent's choice under way end at once, with the best action so far. If none is under way, the
        /// next one does: a request is not lost to a thread that was slow to start.
        /// </summary>
        public void Stop()
        {
            using var lease = handle.Use();
            Errors.Check(outflank_stopper_stop(lease.Pointer));
        }

        /// <summary>Withdraws a request that no choice has taken up.</summary>
        public void Clear()
        {
            using var lease = handle.Use();
            Errors.Check(outflank_stopper_clear(lease.Pointer));
        }

        internal void Dispose() => handle.Dispose();
    }
}
