/* For tests under Wine 8.0, which lacks this DLL of Windows 10. Rust seeds hash tables from it. */

#include <windows.h>

/* RtlGenRandom. */
BOOLEAN WINAPI SystemFunction036(PVOID buffer, ULONG len);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T len) {
    return SystemFunction036(buffer, (ULONG)len);
}
