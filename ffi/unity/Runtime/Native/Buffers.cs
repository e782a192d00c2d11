#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;
using static Outflank.Native.NativeMethods;

namespace Outflank.Native
{
    /// <summary>A native call that ends in (buffer, capacity, len).</summary>
    internal unsafe delegate int Query<T, TArgument, TItem>(T* native, TArgument argument, TItem* buffer, nuint capacity, nuint* len)
        where T : unmanaged where TItem : unmanaged;

    /// <summary>A native call that gives one value.</summary>
    internal unsafe delegate int Getter<T, TValue>(T* native, TValue* value) where T : unmanaged where TValue : unmanaged;

    /// <summary>Reads the answers of native calls into values, spans, arrays and strings.</summary>
    internal static unsafe class Buffers
    {
        /// <summary>
        /// What to pin for an input: a null reference if it is empty. Mono as Linux distributions build it
        /// cannot bind ReadOnlySpan's own GetPinnableReference, nor its indexer.
        /// </summary>
        public static ref T Start<T>(this ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span.IsEmpty ? default : span);

        /// <summary>What the call makes of <paramref name="value"/>, which gives its type and any `size`.</summary>
        public static TValue Get<T, TValue>(this Handle<T> handle, TValue value, Getter<T, TValue> getter)
            where T : unmanaged where TValue : unmanaged
        {
            using var lease = handle.Use();
            Errors.Check(getter(lease.Pointer, &value));
            return value;
        }

        public static int Fill<T, TArgument, TItem>(this Handle<T> handle, Query<T, TArgument, TItem> query, TArgument argument, Span<TItem> buffer)
            where T : unmanaged where TItem : unmanaged
        {
            using var lease = handle.Use();
            return Fill(lease.Pointer, query, argument, buffer);
        }

        public static TItem[] ToArray<T, TArgument, TItem>(this Handle<T> handle, Query<T, TArgument, TItem> query, TArgument argument)
            where T : unmanaged where TItem : unmanaged
        {
            using var lease = handle.Use();
            return ToArray(lease.Pointer, query, argument);
        }

        public static TItem[] ToArray<T, TArgument, TItem>(T* native, Query<T, TArgument, TItem> query, TArgument argument)
            where T : unmanaged where TItem : unmanaged
        {
            var items = new TItem[Measure(native, query, argument, null, 0, out _)];
            Fill(native, query, argument, items.AsSpan());
            return items;
        }

        public static string Text<T, TArgument>(this Handle<T> handle, Query<T, TArgument, byte> query, TArgument argument)
            where T : unmanaged
        {
            using var lease = handle.Use();
            return Text(lease.Pointer, query, argument);
        }

        /// <summary>The text of a call that takes no handle.</summary>
        public static string Text<TArgument>(Query<byte, TArgument, byte> query, TArgument argument)
        {
            Library.Load();
            return Text((byte*)null, query, argument);
        }

        private static string Text<T, TArgument>(T* native, Query<T, TArgument, byte> query, TArgument argument)
            where T : unmanaged
        {
            const int Usual = 512;
            byte* small = stackalloc byte[Usual];
            int length = Measure(native, query, argument, small, Usual, out bool fits);
            if (fits)
            {
                return Encoding.UTF8.GetString(small, length);
            }
            var large = new byte[checked(length + 1)];
            return Encoding.UTF8.GetString(large, 0, Fill(native, query, argument, large.AsSpan()));
        }

        private static int Measure<T, TArgument, TItem>(T* native, Query<T, TArgument, TItem> query, TArgument argument, TItem* buffer, nuint capacity, out bool fits)
            where T : unmanaged where TItem : unmanaged
        {
            nuint length;
            int status = query(native, argument, buffer, capacity, &length);
            fits = status != OUTFLANK_BUFFER_TOO_SMALL;
            if (fits)
            {
                Errors.Check(status);
            }
            return checked((int)length);
        }

        private static int Fill<T, TArgument, TItem>(T* native, Query<T, TArgument, TItem> query, TArgument argument, Span<TItem> buffer)
            where T : unmanaged where TItem : unmanaged
        {
            nuint length;
            fixed (TItem* start = buffer)
            {
                Errors.Check(query(native, argument, start, (nuint)buffer.Length, &length));
            }
            return (int)length;
        }
    }
}
