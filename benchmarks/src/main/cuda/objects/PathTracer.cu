// The example's path tracer, call for call, with tagged structs where it has records and sealed interfaces.
#include "../twin.cuh"

#define BOTH __host__ __device__

constexpr int PATHS = 32;
constexpr int BOUNCES = 8;
constexpr float NEAR = 1e-3f;

struct Vec3 {
    float x, y, z;

    BOTH Vec3 operator+(Vec3 v) const { return {x + v.x, y + v.y, z + v.z}; }
    BOTH Vec3 operator-(Vec3 v) const { return {x - v.x, y - v.y, z - v.z}; }
    BOTH Vec3 operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    BOTH Vec3 operator*(Vec3 v) const { return {x * v.x, y * v.y, z * v.z}; }
    BOTH float dot(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    BOTH Vec3 cross(Vec3 v) const { return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x}; }
    BOTH Vec3 unit() const { return *this * (1 / sqrtf(dot(*this))); }
    BOTH Vec3 reflect(Vec3 normal) const { return *this - normal * (2 * dot(normal)); }
};

struct Ray {
    Vec3 origin, direction;
};

struct Dice {
    unsigned state;

    __device__ explicit Dice(unsigned seed) {
        unsigned mixed = seed * 0x9e3779b9u;
        state = (mixed ^ mixed >> 15) * 0x85ebca6bu;
    }

    __device__ float next() {
        state = state * 1664525u + 1013904223u;
        return (state >> 8) * 0x1p-24f;
    }

    __device__ Vec3 inBall() {
        while (true) {
            Vec3 point{2 * next() - 1, 2 * next() - 1, 2 * next() - 1};
            if (point.dot(point) < 1)
                return point;
        }
    }
};

struct Material {
    enum Kind { MATTE, TILES, METAL, GLASS } kind;
    Vec3 colour;
    float amount; // A metal's roughness, or a glass's refraction.
    Vec3 oddColour;

    __device__ Vec3 colourAt(Vec3 point) const {
        if (kind != TILES)
            return colour;
        int tile = unsigned(int(floorf(point.x))) + unsigned(int(floorf(point.z)));
        return tile % 2 == 0 ? colour : oddColour;
    }

    __device__ Vec3 bounce(Vec3 direction, Vec3 normal, Dice& dice) const {
        if (kind == METAL)
            return direction.reflect(normal) + dice.inBall() * amount;
        if (kind != GLASS)
            return normal + dice.inBall();
        bool entering = direction.dot(normal) < 0;
        Vec3 facing = entering ? normal : normal * -1;
        float ratio = entering ? 1 / amount : amount;
        float cosine = -direction.dot(facing);
        float square = 1 - ratio * ratio * (1 - cosine * cosine);
        float grazing = 1 - cosine;
        float reflected = 0.04f + 0.96f * grazing * grazing * grazing * grazing * grazing;
        if (square < 0 || dice.next() < reflected)
            return direction.reflect(facing);
        return direction * ratio + facing * (ratio * cosine - sqrtf(square));
    }
};

struct Shape {
    enum Kind { SPHERE, PLANE } kind;
    Vec3 vector;  // A sphere's centre, or a plane's normal.
    float scalar; // Its radius, or its offset.
    Material material;

    __device__ float distance(Ray ray) const {
        float distance;
        if (kind == PLANE) {
            distance = (scalar - vector.dot(ray.origin)) / vector.dot(ray.direction);
        } else {
            Vec3 toCentre = vector - ray.origin;
            float middle = toCentre.dot(ray.direction);
            float square = middle * middle - toCentre.dot(toCentre) + scalar * scalar;
            if (square < 0)
                return INFINITY;
            float half = sqrtf(square);
            distance = middle - half > NEAR ? middle - half : middle + half;
        }
        return distance > NEAR ? distance : INFINITY;
    }

    __device__ Vec3 normalAt(Vec3 point) const { return kind == PLANE ? vector : (point - vector).unit(); }
};

struct Camera {
    Vec3 eye, forward, right, up;

    __device__ Ray through(float across, float above) const {
        return {eye, (forward + right * across + up * above).unit()};
    }
};

__device__ Vec3 sky(Vec3 direction) {
    float height = fmaxf(direction.y, 0);
    return Vec3{1, 0.95f, 0.9f} * (1 - height) + Vec3{0.45f, 0.65f, 1} * height;
}

__device__ Vec3 light(const Shape* __restrict__ shapes, int count, Ray ray, int bounces, Dice& dice) {
    const Shape* nearest = nullptr;
    float distance = INFINITY;
    for (int k = 0; k < count; k++) {
        float candidate = shapes[k].distance(ray);
        if (candidate < distance) {
            distance = candidate;
            nearest = &shapes[k];
        }
    }
    if (!nearest)
        return sky(ray.direction);
    if (bounces == 0)
        return {0, 0, 0};
    Vec3 point = ray.origin + ray.direction * distance;
    Vec3 onward = nearest->material.bounce(ray.direction, nearest->normalAt(point), dice).unit();
    return nearest->material.colourAt(point) * light(shapes, count, {point, onward}, bounces - 1, dice);
}

__device__ int channel(float intensity) { return min(255, int(256 * sqrtf(intensity))); }

__global__ void draw(int width, int height, const Shape* __restrict__ shapes, int count, Camera camera,
                     int* __restrict__ picture) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    Dice dice(y * width + x);
    Vec3 sum{0, 0, 0};
    for (int path = 0; path < PATHS; path++) {
        float across = (x + dice.next() - width * 0.5f) / height;
        float above = 0.5f - (y + dice.next()) / height;
        sum = sum + light(shapes, count, camera.through(across, above), BOUNCES, dice);
    }
    Vec3 mean = sum * (1.0f / PATHS);
    picture[y * width + x] = channel(mean.x) << 16 | channel(mean.y) << 8 | channel(mean.z);
}

std::vector<Shape> marbles() {
    Material glass{Material::GLASS, {0.97f, 1, 0.98f}, 1.5f};
    std::vector<Shape> shapes{
        {Shape::PLANE, {0, 1, 0}, 0, {Material::TILES, {0.8f, 0.75f, 0.65f}, 0, {0.2f, 0.25f, 0.2f}}},
        {Shape::SPHERE, {-2.2f, 1, 0}, 1, {Material::MATTE, {0.8f, 0.2f, 0.1f}}},
        {Shape::SPHERE, {0, 1, 0}, 1, glass},
        {Shape::SPHERE, {2.2f, 1, 0}, 1, {Material::METAL, {0.9f, 0.8f, 0.6f}, 0.02f}},
    };
    for (int k = 0; k < 12; k++) {
        Vec3 colour{0.1f + 0.2f * (k % 5), 0.85f - 0.06f * k, 0.15f + 0.25f * (k % 4)};
        Material matte{Material::MATTE, colour}, metal{Material::METAL, colour, 0.2f};
        Material material = k % 3 == 0 ? matte : k % 3 == 1 ? metal : glass;
        shapes.push_back({Shape::SPHERE, {0.55f * k - 3, 0.28f, 1.6f + 0.9f * (k % 2)}, 0.28f, material});
    }
    return shapes;
}

int main(int, char** sizes) {
    int width = std::atoi(sizes[1]), height = std::atoi(sizes[2]);
    Vec3 eye{1, 2.4f, 8};
    Vec3 forward = (Vec3{0, 0.7f, 0} - eye).unit();
    Vec3 right = forward.cross({0, 1, 0}).unit();
    Camera camera{eye, forward * 1.7f, right, right.cross(forward)};
    auto shapes = twin::upload(marbles());
    auto picture = twin::zeros<int>(width * height);
    twin::check(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    twin::plane(width, height, picture, draw, width, height, shapes.data, int(shapes.length), camera, picture.data);
}
