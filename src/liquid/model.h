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

// At this range a square and a hexagonal packing of one density are crowded nearly alike.
#define BWI_RANGE 1.6f
#define BWI_REST_CROWDING 4.138f // in a square packing
#define BWI_CROWDING_SLOPE 3.451f
#define BWI_REST_CLOSENESS 3.14f // Summed over a particle's neighbours.

// Contacts are found this far beyond their range, which lets them serve for several substeps.
#define BWI_SKIN 0.2f

// A collider at distance d adds WEIGHT (RANGE - d)^2. That is the crowding of a mirror image of the
// packing, moved out by 0.05, so that pressure bears the load before a particle touches.
#define BWI_WALL_RANGE 0.8f
#define BWI_WALL_WEIGHT 6.94f
#define BWI_RADIUS 0.5f

// Strain that is newer than BWI_EASE_TIME counts for this much more, as in a standard linear solid.
// That damps the slow ringing of a whole pool, which viscosity hardly touches.
#define BWI_SUDDEN_SHARE 0.2f
#define BWI_EASE_TIME 0.05f

// Pressure stops growing here, so that no impact can outrun the substep.
#define BWI_MOST_STRAIN 0.3f

// Grains one spacing wide pack this much tighter than liquid.
#define BWI_GRAIN_STRAIN 0.16f

// The share of a liquid's pressure that grains have.
#define BWI_GRAIN_PRESSURE 0.1f

// The share of the speed between two touching discs that a substep removes.
#define BWI_DISC_DAMPING 0.1f

// Over the stiffness of their touch.
#define BWI_GRIP_STIFFNESS 0.5f

// How far a disc gives before it slides.
#define BWI_GRIP_DISTANCE 0.15f

#define BWI_TENSION_RANGE 3.0f

// The push between neighbours of unequal mass, over the difference in their weights.
#define BWI_SETTLING 2.0f

// A difference in mass that counts in full for overturning.
#define BWI_FULL_CONTRAST 0.1f

// A particle with less strain than this is spray, and its speed asks for no stiffness.
#define BWI_LONE_STRAIN (-0.3f)

// Shares of a pair's speed along their line that a substep removes: always, and as they approach.
#define BWI_PAIR_DAMPING 0.03f
#define BWI_IMPACT_DAMPING 0.15f

// Unused lanes are parked here, out of everything's range.
#define BWI_PARKED 1e15f

#endif
