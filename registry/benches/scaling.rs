//! Shows how the time and memory of reading grow with the size of a registry.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use clad_registry::model::Registry;
use clad_registry::read_xml;

/// This many extensions give about the bytes, constants and commands of the real registry.
const EXTENSIONS: usize = 146;
const RUNS: usize = 30;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(LIVE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller meets the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller meets the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A typedef, ten constants and two commands, in an extension. The typedefs and the constants form chains.
fn extension(index: usize) -> String {
    let (ty, base) = (format!("cl_kind{index}"), format!("cl_kind{}", index - 1));
    let (mut enums, mut commands, mut required) = (String::new(), String::new(), String::new());
    for number in 0..10 {
        let (name, value) = (format!("CL_KIND{index}_{number}"), format!("CL_KIND{}_0 + {number}", index - 1));
        enums += &format!("        <enum value=\"{value}\" name=\"{name}\"/>\n");
        required += &format!("            <enum name=\"{name}\"/>\n");
    }
    for name in [format!("clGet{index}"), format!("clSet{index}")] {
        let parameter =
            |number| format!("{:12}<param>const <type>{ty}</type>* <name>value{number}</name></param>\n", "");
        let parameters: String = (0..12).map(parameter).collect();
        commands +=
            &format!("<command><proto><type>cl_kind0</type> <name>{name}</name></proto>\n{parameters}</command>\n");
        required += &format!("            <command name=\"{name}\"/>\n");
    }
    format!(
        "<types><type category=\"define\">typedef <type>{base}</type> <name>{ty}</name>;</type></types>
        <enums>{enums}</enums><commands>{commands}</commands>
        <extensions><extension name=\"cl_ext_{index}\"><require comment=\"{ty}\">
        <type name=\"{ty}\"/>{required}</require></extension></extensions>\n"
    )
}

fn registry_xml(extensions: usize) -> String {
    let core = r#"<types><type category="define">typedef int <name>cl_kind0</name>;</type></types>
        <enums><enum name="CL_KIND0_0" value="0"/></enums><feature name="CL_VERSION_1_0" number="1.0"/>"#;
    format!("<registry>{core}{}</registry>", (1..=extensions).map(extension).collect::<String>())
}

/// Prints the shortest time and the peak of the heap for each of two inputs. Their runs alternate.
fn compare<I, O>(title: &str, inputs: &[I; 2], work: impl Fn(&I) -> O) {
    let (mut times, mut peaks) = ([f64::MAX; 2], [0.0; 2]);
    for size in (0..2).cycle().take(2 * RUNS) {
        let before = LIVE.load(Relaxed);
        PEAK.store(before, Relaxed);
        let start = Instant::now();
        black_box(work(&inputs[size]));
        times[size] = times[size].min(start.elapsed().as_secs_f64() * 1e3);
        peaks[size] = (PEAK.load(Relaxed) - before) as f64 / 1e6;
    }
    let growth = |[small, large]: [f64; 2], unit| format!("{small:6.1} to {large:6.1} {unit} ({:4.1}x)", large / small);
    println!("{title:15}{}{}", growth(times, "ms"), growth(peaks, "MB"));
}

fn main() {
    let xml = [EXTENSIONS, 10 * EXTENSIONS].map(registry_xml);
    let read = |xml: &String| read_xml("cl.xml", xml.as_bytes()).unwrap();
    let registries = xml.each_ref().map(|xml| read(xml).registry);
    assert_eq!(registries.each_ref().map(|registry| registry.commands.len()), [2 * EXTENSIONS, 20 * EXTENSIONS]);
    println!("cl.xml of {} and of {} bytes", xml[0].len(), xml[1].len());
    compare("read cl.xml", &xml, read);
    compare("write api.json", &registries, Registry::to_json);
    let json = registries.each_ref().map(Registry::to_json);
    compare("read api.json", &json, |json| Registry::from_json("api.json", json).unwrap());
}
