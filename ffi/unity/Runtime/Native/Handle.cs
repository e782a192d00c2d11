#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Outflank.Native
{
    /// <summary>
    /// Owns a native object, and lets one thread at a time use it.
    /// </summary>
    /// <remarks>
    /// SafeHandle's own count would keep the object alive but let two threads change it at once. One
    /// word does both jobs here, for one atomic instruction a call. It is not reentrant.
    /// </remarks>
    internal sealed unsafe class Handle<T> : SafeHandle where T : unmanaged
    {
        private const int Idle = 0, Busy = 1, Closed = 2;

        private readonly string owner;
        private readonly Free free;
        private readonly object queue = new object();
        private int gate;
        // Set while a thread waits, so that one which calls in a tight loop cannot keep it out for ever.
        private volatile bool contended;

        public delegate void Free(T* native);

        public Handle(T* native, string owner, Free free) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.owner = owner;
            this.free = free;
            SetHandle((IntPtr)native);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Waits for the object, and holds it until the lease is disposed.</summary>
        public Lease Use(CancellationToken token = default) => new Lease(this, Enter(token));

        /// <summary>As <see cref="Use"/>, for calls too quick to pay for a finally block.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T* Enter(CancellationToken token = default)
        {
            if ((contended || Interlocked.CompareExchange(ref gate, Busy, Idle) != Idle) && !WaitFor(Busy, token))
            {
                ThrowDisposed();
            }
            return (T*)handle;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Exit() => Volatile.Write(ref gate, Idle);

        public void ThrowIfDisposed()
        {
            if (Volatile.Read(ref gate) == Closed)
            {
                ThrowDisposed();
            }
        }

        protected override void Dispose(bool disposing)
        {
            // A finalizer must not wait. It meets a busy object only while the runtime shuts down.
            if (Interlocked.CompareExchange(ref gate, Closed, Idle) == Busy && disposing)
            {
                WaitFor(Closed, CancellationToken.None);
            }
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            if (Volatile.Read(ref gate) == Closed)
            {
                free((T*)handle);
            }
            return true;
        }

        /// <summary>Moves the gate on from Idle; false if it is closed.</summary>
        private bool WaitFor(int next, CancellationToken token)
        {
            bool first = false;
            try
            {
                while (!first)
                {
                    token.ThrowIfCancellationRequested();
                    Monitor.TryEnter(queue, millisecondsTimeout: 10, ref first);
                }
                contended = true;
                var spinner = new SpinWait();
                int found;
                while ((found = Interlocked.CompareExchange(ref gate, next, Idle)) == Busy)
                {
                    token.ThrowIfCancellationRequested();
                    spinner.SpinOnce();
                }
                return found == Idle;
            }
            finally
            {
                if (first)
                {
                    contended = false;
                    Monitor.Exit(queue);
                }
            }
        }

        private void ThrowDisposed() => throw new ObjectDisposedException(owner);

        public readonly ref struct Lease
        {
            public readonly T* Pointer;
            private readonly Handle<T> held;

            public Lease(Handle<T> handle, T* pointer)
            {
                held = handle;
                Pointer = pointer;
            }

            public void Dispose() => held.Exit();
        }
    }
}
