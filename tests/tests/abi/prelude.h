/* Everything that Khronos's headers can declare on this target, and the C spelling of Rust's types. */
#define CL_ENABLE_BETA_EXTENSIONS

#include <stddef.h>
#include <stdint.h>

#include <CL/cl_icd.h>
#include <CL/cl_layer.h>
#ifdef _WIN32
#include <CL/cl_dx9_media_sharing.h>
#else
#include <CL/cl_va_api_media_sharing_intel.h>
#endif

typedef int8_t rust_i8;
typedef int16_t rust_i16;
typedef int32_t rust_i32;
typedef int64_t rust_i64;
typedef intptr_t rust_isize;
typedef uint8_t rust_u8;
typedef uint16_t rust_u16;
typedef uint32_t rust_u32;
typedef uint64_t rust_u64;
typedef size_t rust_usize;
typedef float rust_f32;
typedef double rust_f64;

#define RUST_EXTERN_C
#if defined(_WIN32) && defined(__i386__)
#define RUST_EXTERN_system __stdcall
#else
#define RUST_EXTERN_system
#endif

#define SAME(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
#define DECLARED(name) SAME(name, name)

/* `long` and `long long` are two types even where Rust has one, so numbers are compared by what they can hold. */
#define IS_SIGNED(a) ((__typeof__(a))-1 < 0)
#define IS_FLOAT(a) ((__typeof__(a))0.5 != 0)
#define SAME_RANGE(a, b) (sizeof(a) == sizeof(b) && IS_SIGNED(a) == IS_SIGNED(b) && IS_FLOAT(a) == IS_FLOAT(b))
