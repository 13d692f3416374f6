#ifndef BILLOW_BASE_CLOCK_H
#define BILLOW_BASE_CLOCK_H

// Seconds since some fixed moment, for timing work. No result ever depends on it.
double bwi_seconds(void);

// Waits for about this long, which is under a second.
void bwi_sleep(double seconds);

// Splits time between totals. With no totals it does nothing, and never reads the clock.
typedef struct bwi_stopwatch {
    double *totals;
    double last;
} bwi_stopwatch;

// Adds the time since the last lap to one total.
static inline void stopwatch_lap(bwi_stopwatch *stopwatch, int total) {
    if (stopwatch->totals) {
        double now = bwi_seconds();
        stopwatch->totals[total] += now - stopwatch->last;
        stopwatch->last = now;
    }
}

#endif
