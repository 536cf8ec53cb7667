/* Wine 8 lacks bcryptprimitives.dll, from which programs written in Rust (ruff, rignore) take random bytes. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) { return RtlGenRandom(buffer, (ULONG)size); }
