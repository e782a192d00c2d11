// A handler for XLA's CPU that passes each call to the handler for CUDA, as a GPU's runtime would:
// with a current context and a stream. It takes the structs from XLA's own header.

#include <xla/ffi/api/ffi.h>

extern "C" {

int cuInit(unsigned);
int cuDevicePrimaryCtxRetain(void **, int);
int cuCtxPushCurrent_v2(void *);
int cuCtxPopCurrent_v2(void **);
void simulator_forget();
void simulator_allow(void *, size_t);

XLA_FFI_Handler *handler;
int streams;

static void allow(void **buffers, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        auto *buffer = static_cast<XLA_FFI_Buffer *>(buffers[i]);
        size_t bytes = xla::ffi::ByteWidth(static_cast<xla::ffi::DataType>(buffer->dtype));
        for (int64_t axis = 0; axis < buffer->rank; axis++) bytes *= buffer->dims[axis];
        simulator_allow(buffer->data, bytes);
    }
}

XLA_FFI_Error *relay(XLA_FFI_CallFrame *given) {
    if (given->extension_start) return handler(given);
    XLA_FFI_Api api = *given->api;
    api.XLA_FFI_Stream_Get = [](XLA_FFI_Stream_Get_Args *args) -> XLA_FFI_Error * {
        streams += args->struct_size == XLA_FFI_Stream_Get_Args_STRUCT_SIZE && args->ctx;
        args->stream = nullptr;
        return nullptr;
    };
    XLA_FFI_CallFrame frame = *given;
    frame.api = &api;
    void *context;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 1);
    cuCtxPushCurrent_v2(context);
    simulator_forget();
    allow(frame.args.args, frame.args.size);
    allow(frame.rets.rets, frame.rets.size);
    XLA_FFI_Error *error = handler(&frame);
    cuCtxPopCurrent_v2(&context);
    return error;
}
}
