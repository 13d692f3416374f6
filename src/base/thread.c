#include "base/thread.h"

#ifdef _WIN32

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(bwi_mutex), "a lock is one pointer");
_Static_assert(sizeof(CONDITION_VARIABLE) == sizeof(bwi_condition), "a condition is one pointer");

bool bwi_mutex_init(bwi_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
    return true;
}

void bwi_mutex_destroy(bwi_mutex *mutex) {
    (void)mutex;
}

void bwi_mutex_lock(bwi_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void bwi_mutex_unlock(bwi_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

bool bwi_condition_init(bwi_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
    return true;
}

void bwi_condition_destroy(bwi_condition *condition) {
    (void)condition;
}

void bwi_condition_wait(bwi_condition *condition, bwi_mutex *held) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void bwi_condition_wake_all(bwi_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall run_thread(void *argument) {
    const bwi_thread *thread = argument;
    thread->function(thread->context);
    return 0;
}

bool bwi_thread_start(bwi_thread *thread) {
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void bwi_thread_join(bwi_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

#else

bool bwi_mutex_init(bwi_mutex *mutex) {
    return pthread_mutex_init(mutex, NULL) == 0;
}

void bwi_mutex_destroy(bwi_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void bwi_mutex_lock(bwi_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void bwi_mutex_unlock(bwi_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

bool bwi_condition_init(bwi_condition *condition) {
    return pthread_cond_init(condition, NULL) == 0;
}

void bwi_condition_destroy(bwi_condition *condition) {
    pthread_cond_destroy(condition);
}

void bwi_condition_wait(bwi_condition *condition, bwi_mutex *held) {
    pthread_cond_wait(condition, held);
}

void bwi_condition_wake_all(bwi_condition *condition) {
    pthread_cond_broadcast(condition);
}

static void *run_thread(void *argument) {
    const bwi_thread *thread = argument;
    thread->function(thread->context);
    return NULL;
}

bool bwi_thread_start(bwi_thread *thread) {
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

void bwi_thread_join(bwi_thread *thread) {
    pthread_join(thread->handle, NULL);
}

#endif
