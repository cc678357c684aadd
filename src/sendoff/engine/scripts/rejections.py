"""Tell the runtime of promises that are rejected with nothing to catch them. Part of the worker process.

JavaScript cannot see these for itself. QuickJS reports them to a hook that its Python binding leaves out,
so the hook is set through the C interface, where the binding's build exposes that.
"""

import ctypes
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_int64, c_void_p

import _quickjs

_CONTEXT_BYTES = 80  # of the binding's object on a 64-bit system; with any other size, its layout is unknown


class _Value(ctypes.Structure):
    _fields_ = (("content", c_int64), ("tag", c_int64))


_Tracker = CFUNCTYPE(None, c_void_p, _Value, _Value, c_bool, c_void_p)


def track(context: object) -> object:
    """Call the globals `onRejected` and `onHandled` with a promise and its reason, while the result lives."""
    library = ctypes.PyDLL(_quickjs.__file__)
    if type(context).__basicsize__ != _CONTEXT_BYTES or not hasattr(library, "JS_Call"):
        return None

    global_object = CFUNCTYPE(_Value, c_void_p)(("JS_GetGlobalObject", library))
    member = CFUNCTYPE(_Value, c_void_p, _Value, c_char_p)(("JS_GetPropertyStr", library))
    call = CFUNCTYPE(_Value, c_void_p, _Value, _Value, c_int, POINTER(_Value))(("JS_Call", library))
    set_tracker = CFUNCTYPE(None, c_void_p, _Tracker, c_void_p)(
        ("JS_SetHostPromiseRejectionTracker", library)
    )

    runtime, realm = (c_void_p * 2).from_address(id(context) + object.__basicsize__)
    on_rejected, on_handled = (
        member(realm, global_object(realm), name) for name in (b"onRejected", b"onHandled")
    )

    def notify(_realm: int, promise: _Value, reason: _Value, is_handled: bool, _opaque: int) -> None:
        call(realm, on_handled if is_handled else on_rejected, promise, 2, (_Value * 2)(promise, reason))

    tracker = _Tracker(notify)
    set_tracker(runtime, tracker, None)
    return tracker
