namespace Outflank.Native
{
    internal static partial class NativeMethods
    {
        // csbindgen leaves out negative constants.
        internal const int OUTFLANK_NONE = -1;
    }
}
