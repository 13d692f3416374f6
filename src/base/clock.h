#ifndef BILLOW_BASE_CLOCK_H
#define BILLOW_BASE_CLOCK_H

// Seconds since some fixed moment, for timing work. No result ever depends on it.
double bwi_seconds(void);

#endif
