/* Windows ends a process whose stack overflows. Wine 8 ends only the thread, and the others wait for it for ever. */
#include <windows.h>

static LONG CALLBACK end_on_overflow(EXCEPTION_POINTERS *fault) {
    if (fault->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW)
        TerminateProcess(GetCurrentProcess(), EXCEPTION_STACK_OVERFLOW);
    return EXCEPTION_CONTINUE_SEARCH;
}

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, LPVOID reserved) {
    ULONG room_for_the_handler = 64 * 1024;
    if (reason == DLL_PROCESS_ATTACH) AddVectoredExceptionHandler(TRUE, end_on_overflow);
    if (reason == DLL_THREAD_ATTACH) SetThreadStackGuarantee(&room_for_the_handler);
    return TRUE;
}
