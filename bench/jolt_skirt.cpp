#include "jolt_skirt.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <string>
#include <vector>

namespace {

using namespace JPH;

constexpr float bend_compliance = 1e-5f;
constexpr float vertex_radius = 0.005f;
constexpr float frame_seconds = 1.0f / SKIRT_FRAME_RATE;
constexpr ObjectLayer leg_layer = 0;
constexpr ObjectLayer skirt_layer = 1;

// Skirts touch legs, and nothing else touches.
struct layers final : BroadPhaseLayerInterface,
                      ObjectVsBroadPhaseLayerFilter,
                      ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(static_cast<BroadPhaseLayer::Type>(layer));
    }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return ShouldCollide(a, ObjectLayer{b.GetValue()});
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a != b;
    }
};

struct library {
    library() {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    ~library() {
        UnregisterTypes();
        delete Factory::sInstance;
    }
};

Vec3 to_jolt(bw_vec3 v) {
    return {v.x, v.y, v.z};
}

Mat44 to_jolt(const bw_transform &transform) {
    const bw_quat &q = transform.rotation;
    return Mat44::sRotationTranslation(Quat(q.x, q.y, q.z, q.w).Normalized(),
                                       to_jolt(transform.translation));
}

// Jolt's capsules are centred on their bodies.
Mat44 leg_in_world(uint32_t instance, const skirt_pose &pose, int leg) {
    return (to_jolt(pose.hip) * to_jolt(pose.legs[leg]))
        .PreTranslated(Vec3(0, -SKIRT_LEG_LENGTH / 2, 0))
        .PostTranslated(to_jolt(skirt_origin(instance)));
}

Ref<SoftBodySharedSettings> make_cloth(skirt_grid grid) {
    Ref<SoftBodySharedSettings> cloth = new SoftBodySharedSettings;
    for (uint32_t i = 0; i < skirt_vertex_count(grid); i++) {
        SoftBodySharedSettings::Vertex vertex;
        to_jolt(skirt_rest_position(grid, i)).StoreFloat3(&vertex.mPosition);
        vertex.mInvMass = i < grid.columns ? 0 : 1;
        cloth->mVertices.push_back(vertex);
    }
    for (uint32_t i = 0; i < skirt_triangle_count(grid); i++) {
        SoftBodySharedSettings::Face face;
        skirt_triangle(grid, i, face.mVertex);
        cloth->AddFace(face);
    }
    SoftBodySharedSettings::VertexAttributes attributes(
        0, 0, bend_compliance, SoftBodySharedSettings::ELRAType::GeodesicDistance);
    cloth->CreateConstraints(&attributes, 1, SoftBodySharedSettings::EBendType::Distance);
    cloth->Optimize();
    return cloth;
}

class jolt_skirts {
  public:
    explicit jolt_skirts(const skirt_course &course)
        : grid(course.grid), cloth(make_cloth(grid)), scratch(64 << 20), jobs(cMaxPhysicsJobs) {
        system.Init(3 * course.instances, 0, 1024, 1024, filters, filters, filters);
        for (uint32_t i = 0; i < course.instances; i++) {
            skirt_pose pose = skirt_pose_of(i, 0);
            wearers.push_back({add_skirt(i, pose), {add_leg(i, pose, 0), add_leg(i, pose, 1)}});
        }
        system.OptimizeBroadPhase();
    }

    bool step(const skirt_pose *poses) {
        for (uint32_t i = 0; i < wearers.size(); i++) {
            move_pins(i, poses[i]);
            for (int leg = 0; leg < 2; leg++) {
                Mat44 place = leg_in_world(i, poses[i], leg);
                wearers[i].legs[leg]->MoveKinematic(place.GetTranslation(), place.GetQuaternion(),
                                                    frame_seconds);
            }
        }
        return system.Update(frame_seconds, 1, &scratch, &jobs) == EPhysicsUpdateError::None;
    }

    void read(uint32_t instance, const skirt_pose &pose, bw_vec3 *out) {
        Mat44 to_hip = to_jolt(pose.hip).InversedRotationTranslation();
        for (const SoftBodyVertex &vertex : vertices(instance)) {
            Vec3 position = to_hip * vertex.mPosition;
            *out++ = {position.GetX(), position.GetY(), position.GetZ()};
        }
    }

  private:
    struct wearer {
        Body *skirt;
        Body *legs[2];
    };

    // They are relative to the instance's origin, where the body stays.
    Array<SoftBodyVertex> &vertices(uint32_t instance) {
        MotionProperties *motion = wearers[instance].skirt->GetMotionProperties();
        return static_cast<SoftBodyMotionProperties *>(motion)->GetVertices();
    }

    Body *add(Body *body) {
        system.GetBodyInterfaceNoLock().AddBody(body->GetID(), EActivation::Activate);
        return body;
    }

    Body *add_skirt(uint32_t instance, const skirt_pose &pose) {
        SoftBodyCreationSettings settings(cloth, to_jolt(skirt_origin(instance)), Quat::sIdentity(),
                                          skirt_layer);
        settings.mNumIterations = JOLT_SUBSTEPS;
        settings.mLinearDamping = SKIRT_DAMPING;
        settings.mFriction = SKIRT_FRICTION;
        settings.mVertexRadius = vertex_radius;
        settings.mUpdatePosition = false;
        settings.mAllowSleeping = false;
        Body *body = system.GetBodyInterfaceNoLock().CreateSoftBody(settings);
        auto *motion = static_cast<SoftBodyMotionProperties *>(body->GetMotionProperties());
        for (SoftBodyVertex &vertex : motion->GetVertices()) {
            vertex.mPosition = vertex.mPreviousPosition = to_jolt(pose.hip) * vertex.mPosition;
        }
        return add(body);
    }

    Body *add_leg(uint32_t instance, const skirt_pose &pose, int leg) {
        Mat44 place = leg_in_world(instance, pose, leg);
        BodyCreationSettings settings(new CapsuleShape(SKIRT_LEG_LENGTH / 2, SKIRT_LEG_RADIUS),
                                      place.GetTranslation(), place.GetQuaternion(),
                                      EMotionType::Kinematic, leg_layer);
        settings.mFriction = SKIRT_FRICTION;
        settings.mAllowSleeping = false;
        return add(system.GetBodyInterfaceNoLock().CreateBody(settings));
    }

    void move_pins(uint32_t instance, const skirt_pose &pose) {
        Mat44 hip = to_jolt(pose.hip);
        Array<SoftBodyVertex> &moving = vertices(instance);
        for (uint32_t i = 0; i < grid.columns; i++) {
            Vec3 target = hip * Vec3(cloth->mVertices[i].mPosition);
            moving[i].mVelocity = (target - moving[i].mPosition) / frame_seconds;
        }
    }

    skirt_grid grid;
    Ref<SoftBodySharedSettings> cloth;
    layers filters;
    TempAllocatorImpl scratch;
    JobSystemSingleThreaded jobs;
    PhysicsSystem system;
    std::vector<wearer> wearers;
};

} // namespace

skirt_solver jolt_skirt_create(const skirt_course *course) {
    static const library registered;
    skirt_solver solver;
    solver.self = new jolt_skirts(*course);
    solver.step = [](void *self, const skirt_pose *poses, bw_error *error) {
        if (static_cast<jolt_skirts *>(self)->step(poses)) {
            return BW_OK;
        }
        *error = {BW_ERROR_LIMIT, "Jolt ran out of room for contacts"};
        return error->status;
    };
    solver.read = [](void *self, uint32_t instance, const skirt_pose *pose, bw_vec3 *vertices) {
        static_cast<jolt_skirts *>(self)->read(instance, *pose, vertices);
    };
    solver.destroy = [](void *self) { delete static_cast<jolt_skirts *>(self); };
    return solver;
}

const char *jolt_name(void) {
    static const std::string name =
        "Jolt " + std::to_string(JPH_VERSION_MAJOR) + "." + std::to_string(JPH_VERSION_MINOR);
    return name.c_str();
}
