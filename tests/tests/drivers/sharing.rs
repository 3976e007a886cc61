//! None of the drivers that the tests install offers sharing. PoCL 3.1 ends the process if such a call reaches it.

#![allow(clippy::undocumented_unsafe_blocks, reason = "no handle reaches the driver")]

use std::ffi::c_void;

use clad::info::DeviceInfo;
use clad::sharing::{Dx9Kind, Peer, Resource, Shared};
use clad::types::MemFlags;
use clad::{Buffer, Context, ErrorKind, Queue, Result};

const HANDLE: *mut c_void = std::ptr::dangling_mut();

#[track_caller]
fn assert_needs<T>(result: Result<T>, wanted: &str) {
    let error = result.err().expect("the call succeeded");
    let ErrorKind::Unsupported { extension: Some(extension), .. } = error.kind() else { panic!("{error}") };
    assert_eq!(extension.name(), wanted);
    assert!(error.to_string().contains(wanted), "{error}");
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn each_peer_names_the_missing_extension() {
    let device = Queue::best().unwrap().device().unwrap();
    let platform = device.info(DeviceInfo::PLATFORM).unwrap();
    for (peer, extension) in [
        (Peer::Egl { display: HANDLE, context: HANDLE }, "cl_khr_gl_sharing"),
        (Peer::Glx { display: HANDLE, context: HANDLE }, "cl_khr_gl_sharing"),
        (Peer::Wgl { device_context: HANDLE, context: HANDLE }, "cl_khr_gl_sharing"),
        (Peer::Cgl(HANDLE), "cl_khr_gl_sharing"),
        (Peer::AppleShareGroup(HANDLE), "cl_APPLE_gl_sharing"),
        (Peer::D3d9Nv(HANDLE), "cl_nv_d3d9_sharing"),
        (Peer::D3d10(HANDLE), "cl_khr_d3d10_sharing"),
        (Peer::D3d11(HANDLE), "cl_khr_d3d11_sharing"),
        (Peer::Dx9(Dx9Kind::D3d9, HANDLE), "cl_khr_dx9_media_sharing"),
        (Peer::Dx9Intel(Dx9Kind::Dxva, HANDLE), "cl_intel_dx9_media_sharing"),
        (Peer::VaApi(HANDLE), "cl_intel_va_api_media_sharing"),
    ] {
        assert_needs(unsafe { peer.devices(&platform) }, extension);
        assert_needs(unsafe { Context::builder().share_with(peer) }.for_devices(&[&device]), extension);
        let error = unsafe { Queue::sharing_with(peer) }.unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::NoDevice { .. }) && error.to_string().contains(extension), "{error}");
    }
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn each_resource_and_fence_names_the_missing_extension() {
    let context = Queue::best().unwrap().context().unwrap();
    let (kind, surface, shared_handle, plane) = (Dx9Kind::D3d9, HANDLE, HANDLE, 0);
    for (resource, extension) in [
        (Resource::GlBuffer(1), "cl_khr_gl_sharing"),
        (Resource::GlTexture { target: 0x0DE1, name: 1, level: 0 }, "cl_khr_gl_sharing"),
        (Resource::GlRenderbuffer(1), "cl_khr_gl_sharing"),
        (Resource::EglImage { display: HANDLE, image: HANDLE, plane: None }, "cl_khr_egl_image"),
        (Resource::D3d9SurfaceNv(HANDLE), "cl_nv_d3d9_sharing"),
        (Resource::D3d10Buffer(HANDLE), "cl_khr_d3d10_sharing"),
        (Resource::D3d10Texture2d(HANDLE, 0), "cl_khr_d3d10_sharing"),
        (Resource::D3d10Texture3d(HANDLE, 0), "cl_khr_d3d10_sharing"),
        (Resource::D3d11Buffer(HANDLE), "cl_khr_d3d11_sharing"),
        (Resource::D3d11Texture2d(HANDLE, 0), "cl_khr_d3d11_sharing"),
        (Resource::D3d11Texture3d(HANDLE, 0), "cl_khr_d3d11_sharing"),
        (Resource::Dx9Surface { kind, surface, shared_handle, plane }, "cl_khr_dx9_media_sharing"),
        (Resource::Dx9SurfaceIntel { surface, shared_handle, plane }, "cl_intel_dx9_media_sharing"),
        (Resource::VaSurface { surface: 1, plane }, "cl_intel_va_api_media_sharing"),
    ] {
        assert_needs(unsafe { Shared::<Buffer<u8>>::import(&context, MemFlags::READ_WRITE, resource) }, extension);
    }
    // NVIDIA reports this extension even where it shares nothing.
    if crate::chosen_driver::driver() != "nvidia" {
        assert_needs(unsafe { context.create_event_from_gl_sync_khr(HANDLE.cast()) }, "cl_khr_gl_event");
    }
    assert_needs(unsafe { context.create_event_from_egl_sync_khr(HANDLE, HANDLE) }, "cl_khr_egl_event");
}

#[cfg(unix)]
#[test]
#[ignore = "needs an OpenCL driver"]
fn each_handle_names_the_missing_extension() {
    use clad::ext::SemaphoreKhr;
    use clad::sharing::{MemoryHandle, SemaphoreHandle};

    let queue = Queue::best().unwrap();
    let fd = || std::io::pipe().unwrap().0.into();
    let import = |handle| unsafe { Shared::<Buffer<u8>>::import_buffer(&queue, MemFlags::READ_WRITE, handle, 1) };
    assert_needs(import(MemoryHandle::DmaBuf(fd())), "cl_khr_external_memory_dma_buf");
    assert_needs(import(MemoryHandle::Win32Kmt(HANDLE)), "cl_khr_external_memory_win32");
    // NVIDIA offers these, and the example `vulkan_sharing` uses them.
    if crate::chosen_driver::driver() != "nvidia" {
        assert_needs(import(MemoryHandle::OpaqueFd(fd())), "cl_khr_external_memory_opaque_fd");
        let semaphore = unsafe { SemaphoreKhr::import(&queue, SemaphoreHandle::OpaqueFd(fd())) };
        assert_needs(semaphore, "cl_khr_external_semaphore_opaque_fd");
    }
}
