//! A damaged class gives an error or valid SSA, and never a panic. `SASSAFRAS_FUZZ_RUNS` lengthens the search.

mod common;

use frontend_jvm::{ClassPath, Error};
use ssa::TypeName;
use std::{env, fs};

/// Each is small, so that damage often falls on something that matters.
const SEEDS: [&str; 6] = [
    "class S0 { long f; static double d; synchronized long m(int[] a, long x) { for (int i = 0; i < a.length; i++) {
        switch (a[i]) { case 1: case 2: case 3: f += x; break; case 4: d = d < x ? 1f : -d; }
        a[i]++; } return f >>> 3; } }",
    "class S1 { Object m(Object o, int n) { try { synchronized (o) { return (String[]) o; } } catch (Error e) {
        return new int[n][n]; } finally { switch (n % 7) { case 0: case 1000: n = (byte) n; } } } }",
    "class S2 { Object m(String s, double d) { java.util.function.Function<Integer, Object> f = Long::valueOf;
        java.util.function.Supplier<Object> g = Object::new; return (Runnable & Cloneable) s::length; } }",
    "record S3(int i, double d, String s) {}",
    "class S4 { String m(long x, Object o) { return x + \"\\1\\ud800\" + o + S4.class; } }",
    "@A(a = {1, 2}, c = int.class, d = @Deprecated(since = \"1\")) class S5 { class Inner {} }
        @interface A { int[] a(); Class<?> c(); Deprecated d(); }",
];

fn read_all(class_path: &ClassPath, class: TypeName) -> Result<(), Error> {
    let methods = class_path.class(class)?.expect("the file exists");
    let methods = methods.methods.iter().map(|each| format!("{}{}", each.reference.name, each.reference.descriptor));
    let methods: Vec<_> = methods.collect();
    let (fingerprint, references) =
        (class_path.fingerprints(class, &methods, &methods), class_path.member_references(class));
    common::verified_bodies(class_path, class).and(fingerprint).and(references).map(drop)
}

/// Gives a seed another name of the same length.
fn rename(bytes: &mut [u8], from: &str, to: &str) {
    let starts: Vec<_> = (0..bytes.len()).filter(|&start| bytes[start..].starts_with(from.as_bytes())).collect();
    starts.into_iter().for_each(|start| bytes[start..][..to.len()].copy_from_slice(to.as_bytes()));
}

fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..4) {
        let (place, other) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
        match random.u8(..32) {
            0 => bytes.truncate(place + 1),
            1..8 => bytes[place] = bytes[other],
            8..16 => bytes[place] = random.u8(..),
            16..20 => bytes[place] = *random.choice(b"\0\xffIJDVL;[()").unwrap(),
            _ => bytes[place] = bytes[place].wrapping_add_signed(random.i8(-4..=4)),
        }
    }
}

#[test]
fn damaged_classes_never_panic() {
    const BATCH: usize = 10_000;
    let runs = env::var("SASSAFRAS_FUZZ_RUNS").map_or(BATCH, |runs| runs.parse().unwrap());
    let name = |number: usize| format!("Seed{number:04}");
    let source =
        (0..SEEDS.len()).fold(SEEDS.join("\n"), |text, number| text.replace(&format!("S{number}"), &name(number)));
    let folder = common::javac("Seeds.java", &source, &[]);
    let seeds: Vec<_> =
        (0..SEEDS.len()).map(|number| fs::read(folder.path().join(name(number) + ".class")).unwrap()).collect();

    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..runs.div_ceil(BATCH) {
        let classes = (0..BATCH).map(|number| {
            let mut bytes = seeds[number % seeds.len()].clone();
            rename(&mut bytes, &name(number % seeds.len()), &name(number));
            damage(&mut bytes, &mut random);
            (TypeName::new(&name(number)).as_str(), &*bytes.leak())
        });
        let class_path = ClassPath::open(&common::jdk_home(), classes.collect::<Vec<_>>().leak(), &[], &[]).unwrap();
        let survivors =
            class_path.runtime_classes().into_iter().filter(|&class| read_all(&class_path, class).is_ok()).count();
        assert!((BATCH / 20..BATCH * 9 / 10).contains(&survivors), "{survivors} of {BATCH} were accepted");
    }
}
