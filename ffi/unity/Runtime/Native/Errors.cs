#nullable enable
using System;
using System.Runtime.CompilerServices;
using static Outflank.Native.NativeMethods;

namespace Outflank.Native
{
    /// <summary>Turns statuses and bad arguments into exceptions.</summary>
    internal static unsafe class Errors
    {
        /// <summary>Call it on the thread that made the call: the details are that thread's.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void Check(int status)
        {
            if (status != OUTFLANK_OK)
            {
                Throw((Status)status);
            }
        }

        public static T NotNull<T>(T? value, string parameter) where T : class =>
            value ?? throw new ArgumentNullException(parameter);

        public static uint NotNegative(int value, string parameter) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(parameter, value, "It must not be negative.");

        private static void Throw(Status status)
        {
            string message = Utf8.Read(outflank_error_message());
            string? rule = Utf8.Read(outflank_error_rule()) is { Length: > 0 } number ? number : null;
            int? index = outflank_error_index() is var game && game >= 0 ? (int)game : (int?)null;
            throw status switch
            {
                Status.IllegalAction => new IllegalActionException(status, message, rule, index),
                Status.InvalidAction => new InvalidActionException(message, rule, index),
                Status.InvalidPosition => new InvalidPositionException(message, rule, index),
                Status.InvalidRules => new InvalidRulesException(message, rule, index),
                _ => new OutflankException(status, message, rule, index),
            };
        }
    }
}
