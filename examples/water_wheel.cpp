// billow's liquid beside Box2D 2.4: crates float in a pool, and a stream turns a wheel.
//
// Box2D owns the bodies, and billow the water. Each frame tells billow where the bodies are, steps
// it, hands its impulses to Box2D, and steps that.
#include <billow/billow.h>

#include <box2d/box2d.h>

#include <cstdio>
#include <cstdlib>

namespace {

const float frame_seconds = 1.0f / 60;
const float pool_depth = 0.6f;
const float crate_half_height = 0.12f;
const int max_links = 8;

// A fixture of Box2D's, and the collider that stands for it.
struct Link {
    b2Body *body;
    bw_liquid_collider collider;
};

struct Game {
    b2World *bodies;
    bw_world *world;
    bw_liquid water;
    Link links[max_links];
    int link_count;
    bw_error error;
};

void require(bool succeeded, const Game &game) {
    if (!succeeded) {
        std::fprintf(stderr, "water_wheel: %s\n", game.error.message);
        std::exit(EXIT_FAILURE);
    }
}

bw_vec2 to_billow(b2Vec2 v) {
    return {v.x, v.y};
}

bw_pose2 pose_of(const b2Body *body) {
    return {to_billow(body->GetPosition()), body->GetAngle()};
}

bw_liquid_collider add_collider(Game &game, bw_shape2 shape, const b2Body *body) {
    bw_liquid_collider_def def = bw_liquid_collider_def_default();
    def.shape = shape;
    def.pose = pose_of(body);
    bw_liquid_collider collider =
        bw_liquid_collider_create(game.world, game.water, &def, &game.error);
    require(collider.id != 0, game);
    return collider;
}

b2Body *add_body(Game &game, b2BodyType type, b2Vec2 position) {
    b2BodyDef def;
    def.type = type;
    def.position = position;
    return game.bodies->CreateBody(&def);
}

b2Body *add_basin(Game &game) {
    const b2Vec2 corners[] = {{0, 3}, {0, 0}, {4, 0}, {4, 3}};
    b2Body *basin = add_body(game, b2_staticBody, {0, 0});
    for (int i = 0; i < 3; i++) {
        b2EdgeShape edge;
        edge.SetTwoSided(corners[i], corners[i + 1]);
        basin->CreateFixture(&edge, 0);
        const bw_vec2 ends[] = {to_billow(corners[i]), to_billow(corners[i + 1])};
        add_collider(game, bw_shape2_points(BW_SHAPE2_CHAIN, ends, 2), basin);
    }
    return basin;
}

// Densities are in kilograms a square metre, as Box2D's are. Water's is 1000.
b2Body *add_crate(Game &game, float x, float density) {
    b2Body *crate = add_body(game, b2_dynamicBody, {x, pool_depth + 0.2f});
    b2PolygonShape box;
    box.SetAsBox(0.25f, crate_half_height);
    crate->CreateFixture(&box, density);
    bw_shape2 shape = bw_shape2_box({0, 0}, {0.25f, crate_half_height});
    game.links[game.link_count++] = {crate, add_collider(game, shape, crate)};
    return crate;
}

// Box2D takes its three boards as three fixtures. billow takes one star, with the body's whole
// mass.
b2Body *add_wheel(Game &game, b2Body *basin, b2Vec2 axle) {
    const int blades = 6;
    const float radius = 0.45f;
    const float half_thickness = 0.02f;
    b2Body *wheel = add_body(game, b2_dynamicBody, axle);
    wheel->SetAngularDamping(1);
    bw_vec2 star[3 * blades];
    for (int i = 0; i < blades; i++) {
        b2Rot turn(2 * b2_pi * i / blades);
        star[3 * i] = to_billow(b2Mul(turn, b2Vec2(1.732f * half_thickness, -half_thickness)));
        star[3 * i + 1] = to_billow(b2Mul(turn, b2Vec2(radius, -half_thickness)));
        star[3 * i + 2] = to_billow(b2Mul(turn, b2Vec2(radius, half_thickness)));
        if (i < blades / 2) {
            b2PolygonShape board;
            board.SetAsBox(radius, half_thickness, {0, 0}, turn.GetAngle());
            wheel->CreateFixture(&board, 600);
        }
    }
    b2RevoluteJointDef hinge;
    hinge.Initialize(basin, wheel, axle);
    game.bodies->CreateJoint(&hinge);
    bw_shape2 shape = bw_shape2_points(BW_SHAPE2_POLYGON, star, 3 * blades);
    game.links[game.link_count++] = {wheel, add_collider(game, shape, wheel)};
    return wheel;
}

// The liquid is full once the pool is, so the stream is fed by retiring the oldest water.
void add_water(Game &game, bw_vec2 spout) {
    bw_liquid_group_def pool = bw_liquid_group_def_default();
    pool.shape = bw_shape2_box({2, pool_depth / 2}, {2, pool_depth / 2});
    require(bw_liquid_group_create(game.world, game.water, &pool, &game.error).id != 0, game);
    bw_liquid_set(game.world, game.water, BW_LIQUID_RETIRE_OLDEST, 1);

    bw_particle_def drop = bw_particle_def_default();
    drop.velocity = {0, -1.5f};
    bw_liquid_emitter_def stream = bw_liquid_emitter_def_default();
    stream.particle = &drop;
    stream.position = spout;
    stream.width = 0.04f;
    require(bw_liquid_emitter_create(game.world, game.water, &stream, &game.error).id != 0, game);
}

void step(Game &game) {
    for (int i = 0; i < game.link_count; i++) {
        const b2Body *body = game.links[i].body;
        bw_liquid_body state = bw_liquid_body_default();
        state.pose = pose_of(body);
        state.center = to_billow(body->GetLocalCenter());
        state.velocity = to_billow(body->GetLinearVelocity());
        state.angular_velocity = body->GetAngularVelocity();
        state.mass = body->GetMass();
        // Box2D gives it about the body's origin.
        state.inertia = body->GetInertia() - state.mass * body->GetLocalCenter().LengthSquared();
        bw_liquid_collider_set_body(game.world, game.water, game.links[i].collider, &state);
    }
    bw_world_step(game.world, frame_seconds);
    for (int i = 0; i < game.link_count; i++) {
        bw_liquid_impulse impulse = {{0, 0}, 0};
        bw_liquid_collider_read_impulse(game.world, game.water, game.links[i].collider, &impulse);
        game.links[i].body->ApplyLinearImpulseToCenter({impulse.linear.x, impulse.linear.y}, true);
        game.links[i].body->ApplyAngularImpulse(impulse.angular, true);
    }
    game.bodies->Step(frame_seconds, 8, 3);
    require(bw_world_take_error(game.world, &game.error) == BW_OK, game);
}

} // namespace

int main() {
    b2World bodies({0, -9.81f});
    Game game = {};
    game.bodies = &bodies;
    bw_world_def world = bw_world_def_default();
    game.world = bw_world_create(&world, &game.error);
    require(game.world != nullptr, game);
    bw_liquid_def water = bw_liquid_def_default();
    water.spacing = 0.04f;
    water.capacity = 1500;
    game.water = bw_liquid_create(game.world, &water, &game.error);
    require(game.water.id != 0, game);

    b2Body *basin = add_basin(game);
    const b2Body *light = add_crate(game, 0.5f, 500);
    const b2Body *heavy = add_crate(game, 1.3f, 2500);
    const b2Body *wheel = add_wheel(game, basin, {3, 1.3f});
    add_water(game, {3.3f, 2.2f});

    for (int second = 1; second <= 8; second++) {
        for (int frame = 0; frame < 60; frame++) {
            step(game);
        }
        std::printf(
            "%d s: the light crate is at %.2f m, the heavy one at %.2f m, and the wheel has "
            "turned %.1f rad\n",
            second, light->GetPosition().y, heavy->GetPosition().y, wheel->GetAngle());
    }
    bw_world_destroy(game.world);
    return EXIT_SUCCESS;
}
