#nullable enable
using System;
using static Outflank.Native.NativeMethods;

namespace Outflank
{
    /// <summary>What went wrong. Later versions may add values.</summary>
    public enum Status
    {
        /// <summary>The rules forbid the action.</summary>
        IllegalAction = OUTFLANK_ILLEGAL_ACTION,
        /// <summary>Text that is no action, or an id outside the action space.</summary>
        InvalidAction = OUTFLANK_INVALID_ACTION,
        /// <summary>A position that is malformed or impossible.</summary>
        InvalidPosition = OUTFLANK_INVALID_POSITION,
        /// <summary>An unknown game, an unknown house rule or a value that it does not take.</summary>
        InvalidRules = OUTFLANK_INVALID_RULES,
        /// <summary>JSON that cannot be read.</summary>
        InvalidData = OUTFLANK_INVALID_DATA,
        /// <summary>A number out of range, overlapping spans, or a call that makes no sense now.</summary>
        InvalidArgument = OUTFLANK_INVALID_ARGUMENT,
        /// <summary>Input past a stated limit.</summary>
        Limit = OUTFLANK_LIMIT,
        /// <summary>Memory or a thread could not be had.</summary>
        OutOfResources = OUTFLANK_OUT_OF_RESOURCES,
        /// <summary>A span that is required is empty.</summary>
        NullPointer = OUTFLANK_NULL_POINTER,
        /// <summary>A span is shorter than the call needs.</summary>
        BufferTooSmall = OUTFLANK_BUFFER_TOO_SMALL,
        /// <summary>The native library is too old or too new for this assembly.</summary>
        AbiMismatch = OUTFLANK_ABI_MISMATCH,
        /// <summary>A bug in the library. The object is good only for disposing.</summary>
        Panic = OUTFLANK_PANIC,
    }

    /// <summary>The library refused a call, which changed nothing.</summary>
    public class OutflankException : Exception
    {
        internal OutflankException(Status status, string message, string? rule, int? index) : base(message)
        {
            (Status, Rule, Index) = (status, rule, index);
        }

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }

        /// <summary>The number of the rule behind it, such as "M4", if a rule was.</summary>
        public string? Rule { get; }

        /// <summary>The game at fault, in a batch or a search.</summary>
        public int? Index { get; }
    }

    /// <summary>An action that cannot be played.</summary>
    public class IllegalActionException : OutflankException
    {
        internal IllegalActionException(Status status, string message, string? rule, int? index) : base(status, message, rule, index) { }
    }

    /// <summary>Text that is no action in the game's notation, or an id outside the action space.</summary>
    public sealed class InvalidActionException : IllegalActionException
    {
        internal InvalidActionException(string message, string? rule, int? index) : base(Status.InvalidAction, message, rule, index) { }
    }

    /// <summary>A position that is malformed or impossible.</summary>
    public sealed class InvalidPositionException : OutflankException
    {
        internal InvalidPositionException(string message, string? rule, int? index) : base(Status.InvalidPosition, message, rule, index) { }
    }

    /// <summary>An unknown game, an unknown house rule or a value that it does not take.</summary>
    public sealed class InvalidRulesException : OutflankException
    {
        internal InvalidRulesException(string message, string? rule, int? index) : base(Status.InvalidRules, message, rule, index) { }
    }
}
