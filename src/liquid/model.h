// The particle model. Lengths are in spacings, and masses in those of the lightest particle.
//
// It is weakly compressible SPH (Monaghan, "Simulating free surface flows with SPH"), summing
// number and not mass, so that it holds across a jump in density (Solenthaler and Pajarola,
// "Density contrast SPH interfaces"). With h for BWI_RANGE:
//
//   crowding = sum of (h - r)^2, over the particles within h
//   strain   = (crowding - BWI_REST_CROWDING) / BWI_CROWDING_SLOPE
//
// A particle stores the energy c^2 strain^2 / 2, where c is the speed of sound, and forces are that
// energy's gradient. So they make no energy, and a little damping brings the liquid to rest.
#ifndef BILLOW_LIQUID_MODEL_H
#define BILLOW_LIQUID_MODEL_H

// At this range a square and a hexagonal packing of one density are equally crowded, within 1%.
#define BWI_RANGE 1.75f
#define BWI_REST_CROWDING 5.7635f // in a square packing
#define BWI_CROWDING_SLOPE 4.8995f

// Contacts are found out to here, which lets them serve for several substeps.
#define BWI_REACH TUNE(0, 2.0f)

// A collider at distance d adds WEIGHT (RANGE - d)^2, which matches a mirror image of the packing.
#define BWI_WALL_RANGE 0.8217f
#define BWI_WALL_WEIGHT 7.616f
#define BWI_RADIUS 0.5f

// Strain that is newer than BWI_EASE_TIME counts for this much more, as in a standard linear solid.
// That damps the slow ringing of a whole pool, which viscosity hardly touches.
#define BWI_SUDDEN_SHARE TUNE(1, 0.3f)
#define BWI_EASE_TIME TUNE(2, 0.05f)

// Pressure stops growing here, so that no impact can outrun the substep.
#define BWI_MOST_STRAIN TUNE(3, 0.3f)

// Grains one spacing wide pack this much tighter than liquid.
#define BWI_GRAIN_STRAIN 0.16f

// Shares of a pair's speed along their line that a substep removes: always, and as they approach.
#define BWI_PAIR_DAMPING TUNE(4, 0.02f)
#define BWI_IMPACT_DAMPING TUNE(5, 0.1f)

// Unused lanes are parked here, out of everything's range.
#define BWI_PARKED 1e15f

extern float bwi_tune[32];
#define TUNE(i, v) (bwi_tune[i] < 0 ? (v) : bwi_tune[i])

#endif
