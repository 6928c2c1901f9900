"""Exchanges arrays with a framework, both ways: exchange_test.py BRIDGE numpy|torch"""

import atexit
import ctypes
import importlib
import sys
import threading
import unittest
import weakref
from ctypes import c_char_p, c_float, c_size_t, c_void_p, py_object, pythonapi

bridge = ctypes.CDLL(sys.argv[1])
framework = importlib.import_module(sys.argv[2])
ON_GPU = sys.argv[2] == "torch"
DEVICE = {"device": "cuda"} if ON_GPU else {}
# A capsule keeps a pointer to its name, so these must stay alive.
NAMES = {False: b"dltensor", True: b"dltensor_versioned"}
USED_NAMES = {False: b"used_dltensor", True: b"used_dltensor_versioned"}


def declare(function, result, *parameters):
    function.restype, function.argtypes = result, parameters


declare(pythonapi.PyCapsule_New, py_object, c_void_p, c_char_p, c_void_p)
declare(pythonapi.PyCapsule_GetPointer, c_void_p, py_object, c_char_p)
declare(pythonapi.PyCapsule_SetName, ctypes.c_int, py_object, c_char_p)
declare(bridge.getCudaStream, c_void_p)
declare(bridge.getBytesInUse, c_size_t)
declare(bridge.getBytesCopied, c_size_t)
declare(bridge.holdCounting, c_char_p, c_size_t)
declare(bridge.holdImport, c_char_p, c_void_p)
declare(bridge.exportFrom, c_void_p, c_size_t)
declare(bridge.queueScaling, None, c_float)
declare(bridge.getSum, c_float)
HAS_VERSIONS = hasattr(bridge, "exportVersionedFrom")
if HAS_VERSIONS:
    declare(bridge.holdVersionedImport, c_char_p, c_void_p)
    declare(bridge.exportVersionedFrom, c_void_p, c_size_t)
bridge.openDevice(b"cuda:0" if ON_GPU else b"host")
# A framework's deleter needs the interpreter, so none may be left to run while that shuts down.
atexit.register(bridge.releaseDropped)


class Export:
    """The held array, from element `start`, as a framework's from_dlpack takes it."""

    def __init__(self, start):
        self.start = start

    def __dlpack_device__(self):
        return (2, 0) if ON_GPU else (1, 0)

    def __dlpack__(self, max_version=None, **_):
        versioned = HAS_VERSIONS and max_version is not None
        export = bridge.exportVersionedFrom if versioned else bridge.exportFrom
        return pythonapi.PyCapsule_New(export(self.start), NAMES[versioned], None)


def hold(tensor):
    """Imports a tensor, and gives the error's message or None."""
    options = {"stream": bridge.getCudaStream()} if ON_GPU and tensor.is_cuda else {}
    if HAS_VERSIONS:
        try:
            return hold_capsule(tensor.__dlpack__(max_version=(1, 0), **options), True)
        except TypeError:  # The framework is older than the header.
            pass
    return hold_capsule(tensor.__dlpack__(**options), False)


def hold_capsule(capsule, versioned):
    take = bridge.holdVersionedImport if versioned else bridge.holdImport
    message = take(pythonapi.PyCapsule_GetPointer(capsule, NAMES[versioned]))
    if message is None:
        pythonapi.PyCapsule_SetName(capsule, USED_NAMES[versioned])
    return message and message.decode()


def counting(count, dtype="float32"):
    return framework.arange(count, dtype=getattr(framework, dtype), **DEVICE)


class ExchangeTest(unittest.TestCase):
    def tearDown(self):
        bridge.dropHeld()

    def test_export_shows_queued_and_later_work_with_no_copy(self):
        self.assertIsNone(bridge.holdCounting(5))
        copied = bridge.getBytesCopied()
        bridge.queueScaling(2)
        tensor = framework.from_dlpack(Export(2))
        self.assertEqual(tensor.tolist(), [4, 6, 8])
        self.assertEqual(bridge.getBytesCopied(), copied)
        bridge.queueScaling(10)
        self.assertEqual(bridge.getSum(), 200)
        self.assertEqual(tensor.tolist(), [40, 60, 80])

    def test_export_keeps_the_array_alive(self):
        before = bridge.getBytesInUse()
        bridge.holdCounting(3)
        tensor = framework.from_dlpack(Export(0))
        bridge.dropHeld()
        self.assertEqual(bridge.getBytesInUse() - before, 12)
        self.assertEqual(tensor.tolist(), [0, 1, 2])
        del tensor
        self.assertEqual(bridge.getBytesInUse(), before)

    def test_import_writes_the_tensors_own_elements(self):
        tensor = counting(5001)
        self.assertIsNone(hold(tensor[1:].reshape(50, 100)))
        bridge.queueScaling(-1)
        self.assertEqual(bridge.getSum(), -5000 * 5001 / 2)
        self.assertEqual(tensor.tolist(), [-i for i in range(5001)])

    def test_import_keeps_the_tensor_alive(self):
        freed = threading.Event()
        tensor = counting(4)
        weakref.finalize(tensor.untyped_storage() if ON_GPU else tensor, freed.set)
        self.assertIsNone(hold(tensor))
        del tensor
        self.assertEqual(bridge.getSum(), 6)
        self.assertFalse(freed.is_set())
        bridge.dropHeld()
        self.assertTrue(freed.wait(20))

    def test_trim_with_the_gil_held_does_not_wait_for_a_deleter_that_needs_it(self):
        trim = ctypes.PyDLL(sys.argv[1]).trimDuringRelease  # Unlike CDLL, it keeps the GIL.
        declare(trim, c_char_p, c_void_p)
        bridge.releaseDropped()  # An earlier deleter would wait for the GIL ahead of this one.
        freed = threading.Event()
        tensor = counting(4)
        weakref.finalize(tensor.untyped_storage() if ON_GPU else tensor, freed.set)
        capsule = tensor.__dlpack__(**({"stream": bridge.getCudaStream()} if ON_GPU else {}))
        del tensor
        self.assertIsNone(trim(pythonapi.PyCapsule_GetPointer(capsule, NAMES[False])))
        pythonapi.PyCapsule_SetName(capsule, USED_NAMES[False])
        self.assertTrue(freed.wait(20))

    def test_import_takes_no_elements(self):
        self.assertIsNone(hold(counting(0)))
        self.assertEqual(bridge.getSum(), 0)

    def test_import_names_what_it_cannot_take(self):
        self.assertRegex(hold(counting(4, "float16")), "float16.*float32")
        self.assertRegex(hold(counting(6)[::2]), "dimension 0 has a stride of 2")
        self.assertRegex(hold(counting(6).reshape(2, 3).T), "dimension 1 has a stride of 3")
        if ON_GPU:
            self.assertRegex(hold(counting(4).cpu()), "CPU device 0.*cuda:0")


if __name__ == "__main__":
    print(framework.__name__, framework.__version__, "versioned" if HAS_VERSIONS else "unversioned")
    unittest.main(argv=sys.argv[:1])
