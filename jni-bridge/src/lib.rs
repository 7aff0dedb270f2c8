//! The native library: devices, memory and launches.
