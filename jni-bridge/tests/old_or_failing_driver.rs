//! A process loads one driver and remembers its faults, so each case runs this test again with a stand-in for it.

use std::process::Command;
use std::{env, fs};

const CHILD: &str = "SASSAFRAS_TEST_STAND_IN";

/// Returns the outcomes of two calls to a library with these C functions.
fn outcomes(functions: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cuda.c"), functions).unwrap();
    let cc = Command::new("cc").current_dir(&folder).args(["-shared", "-fPIC", "cuda.c", "-o", "libcuda.so"]).status();
    assert!(cc.unwrap().success());
    let mut child = Command::new(env::current_exe().unwrap());
    child.arg("--nocapture").env(CHILD, "1").env("LD_LIBRARY_PATH", folder.path());
    let output = child.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap().lines().map(str::to_owned).collect()
}

/// A driver of the oldest version that will do, whose first count of the cards fails.
fn failing_once(error: u32) -> Vec<String> {
    outcomes(&format!(
        r#"int cuDriverGetVersion(int *version) {{ *version = 12000; return 0; }}
           int cuInit(int flags) {{ return 0; }}
           int cuGetErrorName(int error, const char **text) {{ *text = 0; return 1; }}
           int cuGetErrorString(int error, const char **text) {{ *text = 0; return 1; }}
           int cuDeviceGetCount(int *count) {{ static int calls; *count = 1; return calls++ ? 0 : {error}; }}"#
    ))
}

#[test]
fn the_drivers_version_and_faults_are_explained() {
    if env::var_os(CHILD).is_some() {
        for _ in 0..2 {
            eprintln!("{}", sassafras::gpu_count().map_or_else(|error| error.to_string(), |count| count.to_string()));
        }
        return;
    }
    let old = outcomes("int cuDriverGetVersion(int *version) { *version = 11040; return 0; }");
    assert!(old[0].contains("it is for CUDA 11.4, and 12.0 is needed") && old[0].contains("525"), "{old:?}");
    let foreign = outcomes("int unrelated;");
    assert!(foreign[0].contains("does not tell its version"), "{foreign:?}");

    for error in [702, 810, 911] {
        let fatal = failing_once(error);
        assert!(fatal[1].contains("context is dead") && fatal[1].contains(&format!("error {error}")), "{fatal:?}");
        assert_eq!(fatal[0].contains("watchdog"), error == 702, "{fatal:?}");
    }
    assert_eq!(failing_once(801), ["cuDeviceGetCount gave CUDA error 801", "1"]);
}
