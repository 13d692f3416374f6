// Maxima over a workgroup, by integer atomics. Every thread calls each of these.
const uint GROUP_VALUES = 9;

shared uint group_values[GROUP_VALUES];

// Keeps the order of floats, and puts a NaN at one end or the other.
uint key_of(float value) {
    uint bits = floatBitsToUint(value);
    return bits >> 31 != 0 ? ~bits : bits | 0x80000000u;
}

float value_of(uint key) {
    return uintBitsToFloat(key >> 31 != 0 ? key & 0x7fffffffu : ~key);
}

void clear_group_values() {
    barrier();
    if (THREAD < GROUP_VALUES) {
        group_values[THREAD] = 0;
    }
    barrier();
}

void offer_value(uint index, uint value) {
    if (value > group_values[index]) {
        atomicMax(group_values[index], value);
    }
}

uint group_max(uint value) {
    clear_group_values();
    offer_value(0, value);
    barrier();
    return group_values[0];
}

mat3 group_max(mat3 values) {
    clear_group_values();
    ROLLED for (int i = 0; i < 9; i++) {
        offer_value(i, key_of(values[i / 3][i % 3]));
    }
    barrier();
    for (int i = 0; i < 9; i++) {
        values[i / 3][i % 3] = value_of(group_values[i]);
    }
    return values;
}
