//! The real drivers: where each is, how to select it and what it offers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use super::{cached, conda_install};

/// The test modules that only some drivers can run, and the labels of those drivers.
const MODULES: &[(&str, &[&str])] = &[
    ("needs_svm::", &["pocl", "intel"]),
    ("needs_sub_devices::", &["pocl", "intel"]),
    ("needs_spirv::", &["pocl-7", "intel"]),
    ("needs_usm::", &["pocl-7", "intel"]),
    ("needs_sub_groups::", &["pocl-7", "intel"]),
    ("needs_command_buffer::", &["pocl-7", "intel"]),
    ("needs_pipes::", &["intel"]),
    ("needs_fp16::", &["intel"]),
    ("not_oclgrind::", &["pocl", "intel"]),
    ("only_pocl::", &["pocl"]),
    ("only_pocl_3::", &["pocl-3"]),
    ("only_oclgrind::", &["oclgrind"]),
    ("only_intel::", &["intel"]),
];

pub(crate) struct Driver {
    /// The value of `CLAD_TEST_DRIVER`.
    pub(crate) label: String,
    /// The value of `OCL_ICD_VENDORS`.
    vendors: PathBuf,
    /// The value of `LD_PRELOAD`.
    preload: Option<PathBuf>,
}

impl Driver {
    /// The system's PoCL.
    pub(crate) fn pocl(sh: &Shell) -> Result<Self> {
        Self::pocl_at(sh, existing("PoCL", &["/etc/OpenCL/vendors/pocl.icd"])?)
    }

    pub(crate) fn oclgrind() -> Result<Self> {
        let folders = ["/usr/lib/oclgrind", "/usr/lib64", "/usr/lib", "/usr/local/lib"];
        let library = existing("Oclgrind", &folders.map(|folder| format!("{folder}/liboclgrind-rt-icd.so")))?;
        Ok(Self { label: "oclgrind".into(), vendors: library, preload: None })
    }

    pub(crate) fn stub(library: PathBuf) -> Self {
        Self { label: "stub".into(), vendors: library, preload: None }
    }

    pub(crate) fn newer_pocl(sh: &Shell) -> Result<Self> {
        let prefix = cached("pocl-7.1", |prefix| conda_install(sh, prefix, "pocl-cpu=7.1"))?;
        Self::pocl_at(sh, prefix.join("etc/OpenCL/vendors"))
    }

    pub(crate) fn intel(sh: &Shell) -> Result<Self> {
        let prefix = cached("intel-2026.2", |prefix| conda_install(sh, prefix, "intel-opencl-rt=2026.2"))?;
        // The driver shows no device once an older libstdc++ is loaded.
        let preload = Some(prefix.join("lib/libstdc++.so.6"));
        Ok(Self { label: "intel".into(), vendors: prefix.join("etc/OpenCL/vendors"), preload })
    }

    /// The system's PoCL and Oclgrind in one process, through a vendors folder written to `folder`.
    pub(crate) fn pocl_and_oclgrind(sh: &Shell, folder: &Path, pocl: &Self, oclgrind: &Self) -> Result<Self> {
        sh.copy_file(&pocl.vendors, folder.join("pocl.icd"))?;
        sh.write_file(folder.join("oclgrind.icd"), oclgrind.vendors.as_os_str().as_encoded_bytes())?;
        Ok(Self { label: format!("{}+{}", pocl.label, oclgrind.label), vendors: folder.into(), preload: None })
    }

    /// Labels a PoCL by the major version that it reports.
    fn pocl_at(sh: &Shell, vendors: PathBuf) -> Result<Self> {
        let pocl = Self { label: "pocl".into(), vendors, preload: None };
        let report = pocl.select(cmd!(sh, "clinfo --raw")).read()?.to_lowercase();
        let major = pocl_major_version(&report)
            .with_context(|| format!("clinfo finds no PoCL platform through {}", pocl.vendors.display()))?;
        Ok(Self { label: format!("pocl-{major}"), ..pocl })
    }

    /// Makes this the only driver that the command sees, whatever the user's environment selects.
    pub(crate) fn select<'a>(&self, command: Cmd<'a>) -> Cmd<'a> {
        let mut command = command
            .env("OCL_ICD_VENDORS", &self.vendors)
            .env("CLAD_TEST_DRIVER", &self.label)
            .env_remove("OCL_ICD_FILENAMES")
            .env_remove("CLAD_OPENCL_LIBRARY")
            .env_remove("CLAD_DEVICE");
        if let Some(library) = &self.preload {
            command = command.env("LD_PRELOAD", library);
        }
        // Oclgrind skips work-groups when two threads run kernels at once.
        if self.label.contains("oclgrind") {
            command = command.env("RUST_TEST_THREADS", "1");
        }
        command
    }

    /// The test modules that this driver cannot run.
    pub(crate) fn skipped_modules(&self) -> Vec<&'static str> {
        // The label `pocl` stands for `pocl-3`, `pocl-7` and so on.
        let family = self.label.split('-').next();
        let mut skipped = Vec::new();
        for &(module, labels) in MODULES {
            let can_run = labels.iter().any(|&label| label == self.label || Some(label) == family);
            if !can_run {
                skipped.push(module);
            }
        }
        skipped
    }
}

/// The `3` of a line such as `cl_platform_version opencl 3.0 pocl 3.1` in clinfo's output, put in lower case.
fn pocl_major_version(report: &str) -> Option<&str> {
    let line = report.lines().find(|line| line.contains("cl_platform_version"))?;
    let (_, version) = line.split_once(" pocl ")?;
    let (major, _) = version.split_once('.')?;
    Some(major)
}

/// The first of the paths that exists.
fn existing(driver: &str, paths: &[impl AsRef<str>]) -> Result<PathBuf> {
    let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
    let found = paths.iter().map(PathBuf::from).find(|path| path.exists());
    found.with_context(|| format!("{driver} is not installed: found none of {}", paths.join(", ")))
}
