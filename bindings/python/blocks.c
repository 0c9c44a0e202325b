/* ewallet._blocks: the calls that are made for every block of sound.
 *
 * The library takes only microseconds over a block, so checking the samples, locking and polling
 * in Python would show. The library itself is in ewallet._library, which hands its functions over
 * as addresses. ewallet/_blocks.pyi describes the methods. */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <stdint.h>
#include <string.h>
#include <time.h>

/* ---- Errors ---------------------------------------------------------------------------------- */

static PyObject *from_errors(const char *name) {
  PyObject *module = PyImport_ImportModule("ewallet._errors");
  PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
  Py_XDECREF(module);
  return found;
}

/* Raises the exception of that name from ewallet._errors, and returns -1. */
static int refuse(const char *name, const char *format, ...) {
  PyObject *type = from_errors(name);
  if (!type) return -1;
  va_list arguments;
  va_start(arguments, format);
  PyErr_FormatV(type, format, arguments);
  va_end(arguments);
  Py_DECREF(type);
  return -1;
}

/* Raises the exception for a negative result of the library, and returns -1. */
static int fail(int32_t result) {
  PyObject *check = from_errors("check");
  if (check) Py_XDECREF(PyObject_CallFunction(check, "i", result));
  Py_XDECREF(check);
  return -1;
}

/* ---- Samples --------------------------------------------------------------------------------- */

/* Floats beyond full scale clip. Those beyond this are on another scale, and are refused. */
#define LOUDEST_FLOAT 32

typedef struct {
  Py_buffer view;
  void *copy; /* holds the samples, if the caller's needed converting */
  const int16_t *samples;
  size_t count;
} Sound;

static void release_sound(Sound *sound) {
  if (sound->copy) PyMem_Free(sound->copy);
  PyBuffer_Release(&sound->view);
}

static int refuse_type(PyObject *object) {
  const char *attribute = PyObject_HasAttrString(object, "dtype") ? "dtype" : "typecode";
  PyObject *name = PyType_GetName(Py_TYPE(object));
  if (!name) return -1;
  PyObject *item = PyObject_GetAttrString(object, attribute);
  PyErr_Clear();
#define WANTED "samples must be bytes, or an array of int16, float32 or float64, not %U"
  PyErr_Format(PyExc_TypeError, item ? WANTED " of %s %S" : WANTED, name, attribute, item);
  Py_XDECREF(item);
  Py_DECREF(name);
  return -1;
}

/* Bytes hold 16-bit samples, whereas an array of 8-bit numbers is sound of another kind. */
static int is_bytes(PyObject *object, const Py_buffer *view) {
  if (PyBytes_CheckExact(object) || PyByteArray_CheckExact(object)) return 1;
  return !PyObject_HasAttrString(object, "dtype") && !PyObject_HasAttrString(object, "typecode") &&
         PyBuffer_IsContiguous(view, 'C');
}

static void gather(char *to, const char *from, size_t count, size_t width, Py_ssize_t stride,
                   int swap) {
  for (size_t i = 0; i < count; i++, from += stride, to += width) {
    if (swap)
      for (size_t byte = 0; byte < width; byte++) to[byte] = from[width - 1 - byte];
    else if (width == 2) memcpy(to, from, 2);
    else if (width == 4) memcpy(to, from, 4);
    else memcpy(to, from, 8);
  }
}

static void narrow(float *restrict to, const double *restrict from, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = (float)from[i];
}

/* Returns whether every float was a number within LOUDEST_FLOAT. */
static int quantize(int16_t *restrict to, const float *restrict from, size_t count) {
  /* Floats near 384 are 1/32768 apart, so adding 384 rounds the sample into the float's low
   * bits. This loop is vectorised. If any sample is out of range, the slower loop below runs. */
  const uint32_t bits_of_383 = 0x43BF8000;
  uint32_t excess = 0;
  for (size_t i = 0; i < count; i++) {
    float sum = from[i] + 384.0f;
    uint32_t bits;
    memcpy(&bits, &sum, sizeof bits);
    excess |= bits - bits_of_383;
    to[i] = (int16_t)bits;
  }
  for (size_t i = 0; excess > UINT16_MAX && i < count; i++) {
    if (!(from[i] >= -LOUDEST_FLOAT && from[i] <= LOUDEST_FLOAT)) return 0;
    if (from[i] > INT16_MAX / 32768.0f) to[i] = INT16_MAX;
    if (from[i] < -1) to[i] = INT16_MIN;
  }
  return 1;
}

static int convert(Sound *sound, size_t width, Py_ssize_t stride, int swap) {
  enum { PIECE = 512 };
  union {
    float floats[PIECE];
    double doubles[PIECE];
  } gathered;
  float narrowed[PIECE];
  const char *from = sound->view.buf;
  int in_place = !swap && stride == (Py_ssize_t)width && ((uintptr_t)from & (width - 1)) == 0;
  sound->samples = sound->view.buf;
  if (in_place && width == 2) return 0;

  int16_t *to = sound->copy = PyMem_Malloc(sound->count * sizeof *to);
  if (!to) return PyErr_NoMemory(), -1;
  sound->samples = to;
  if (width == 2) return gather((char *)to, from, sound->count, width, stride, swap), 0;

  for (size_t done = 0; done < sound->count; done += PIECE) {
    size_t count = sound->count - done < PIECE ? sound->count - done : PIECE;
    const void *piece = from + (Py_ssize_t)done * stride;
    if (!in_place) gather((char *)&gathered, piece, count, width, stride, swap), piece = &gathered;
    if (width == 8) narrow(narrowed, piece, count), piece = narrowed;
    if (!quantize(to + done, piece, count))
      return refuse("InputError", "float samples run from -1 to 1, but these include NaN, infinity "
                    "or a number beyond %d; divide 16-bit values by 32768", LOUDEST_FLOAT);
  }
  return 0;
}

static int interpret(PyObject *object, Sound *sound) {
  const Py_buffer *view = &sound->view;
  const char *format = view->format ? view->format : "B";
  int swap = *format == '<' ? PY_BIG_ENDIAN : (*format == '>' || *format == '!') && !PY_BIG_ENDIAN;
  if (*format == '<' || *format == '>' || *format == '!' || *format == '=' || *format == '@')
    format++;
  if (*format == 'B' && !format[1] && is_bytes(object, view)) {
    const char *bytes = view->buf;
    if (view->len >= 12 && !memcmp(bytes, "RIFF", 4) && !memcmp(bytes + 8, "WAVE", 4))
      return refuse("InputError", "these bytes are a WAV file; read its samples and its rate with "
                    "the module wave or soundfile");
    if (view->len % 2)
      return refuse("InputError", "samples have 2 bytes each, but there are %zd bytes", view->len);
    sound->count = (size_t)view->len / 2;
    return convert(sound, 2, 2, PY_BIG_ENDIAN);
  }
  if ((*format != 'h' && *format != 'f' && *format != 'd') || format[1]) return refuse_type(object);
  if (view->ndim == 2 && view->shape[1] != 1)
    return refuse("InputError", "samples must be mono, but their shape is (%zd, %zd); choose a "
                  "channel, such as samples[%s]", view->shape[0], view->shape[1],
                  view->shape[0] < view->shape[1] ? "0" : ":, 0");
  if (view->ndim != 1 && view->ndim != 2)
    return refuse("InputError", "samples must have one dimension, not %d", view->ndim);
  sound->count = (size_t)view->shape[0];
  /* ctypes gives no strides, though they are asked for. */
  Py_ssize_t stride = view->strides ? view->strides[0] : view->itemsize;
  return convert(sound, (size_t)view->itemsize, stride, swap);
}

static int read_sound(PyObject *object, Sound *sound) {
  sound->copy = NULL;
  if (PyObject_GetBuffer(object, &sound->view, PyBUF_RECORDS_RO) < 0) {
    PyErr_Clear();
    return refuse_type(object);
  }
  if (interpret(object, sound) == 0) return 0;
  release_sound(sound);
  return -1;
}

/* array("h", [0]), which is repeated to make a block. */
static PyObject *one_sample;

static PyObject *new_block(Py_ssize_t count, Py_buffer *view) {
  PyObject *block = PySequence_Repeat(one_sample, count);
  if (block && PyObject_GetBuffer(block, view, PyBUF_WRITABLE) < 0) Py_CLEAR(block);
  return block;
}

static PyObject *to_array(PyObject *module, PyObject *samples) {
  (void)module;
  Sound sound;
  Py_buffer view;
  if (read_sound(samples, &sound) < 0) return NULL;
  PyObject *block = new_block((Py_ssize_t)sound.count, &view);
  if (block) {
    if (sound.count) memcpy(view.buf, sound.samples, (size_t)view.len);
    PyBuffer_Release(&view);
  }
  release_sound(&sound);
  return block;
}

/* ---- The gate -------------------------------------------------------------------------------- */

/* Samples to process between checks for Ctrl-C: about 22 s at 48 kHz. */
enum { STRETCH = 1 << 20 };

static size_t at_most(size_t limit, size_t count) { return count < limit ? count : limit; }

typedef void (*Function)(void);
typedef int32_t (*Pull)(void *, int16_t *, size_t, size_t *);
typedef int32_t (*ReceiverPush)(void *, const int16_t *, size_t, size_t *);
typedef int32_t (*ReceiverPoll)(void *, void *);
typedef int32_t (*LinkPush)(void *, const int16_t *, size_t);
typedef int32_t (*Poll)(void *, uint32_t, void *);
typedef int32_t (*DatedPoll)(void *, uint32_t, uint32_t, void *);

typedef struct {
  PyObject_HEAD
  PyThread_type_lock lock;
  unsigned long owner; /* the thread that holds the lock, or 0 */
  int is_closed;
  Function pull, push, poll;
  void *sound_object, *polled_object, *event;
  /* A party's time. */
  uint64_t rate, heard, heard_at_day;
  time_t time_at_day;
  uint32_t now_ms, day;
} Gate;

static int lock(Gate *gate) {
  unsigned long thread = PyThread_get_thread_ident();
  if (!PyThread_acquire_lock(gate->lock, NOWAIT_LOCK)) {
    if (gate->owner == thread)
      return refuse("StateError", "the object is in the middle of a call on this same thread");
    Py_BEGIN_ALLOW_THREADS
    PyThread_acquire_lock(gate->lock, WAIT_LOCK);
    Py_END_ALLOW_THREADS
  }
  gate->owner = thread;
  return 0;
}

static void unlock(Gate *gate) {
  gate->owner = 0;
  PyThread_release_lock(gate->lock);
}

static int enter(Gate *gate) {
  if (lock(gate) < 0) return -1;
  if (!gate->is_closed) return 0;
  unlock(gate);
  return refuse("StateError", "the object is closed");
}

static PyObject *gate_enter(PyObject *self, PyObject *unused) {
  (void)unused;
  return enter((Gate *)self) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *gate_exit(PyObject *self, PyObject *unused) {
  (void)unused;
  unlock((Gate *)self);
  Py_RETURN_NONE;
}

static PyObject *gate_close(PyObject *self, PyObject *unused) {
  (void)unused;
  Gate *gate = (Gate *)self;
  if (lock(gate) < 0) return NULL;
  gate->is_closed = 1;
  unlock(gate);
  Py_RETURN_NONE;
}

static PyObject *gate_pull(PyObject *self, PyObject *argument) {
  Gate *gate = (Gate *)self;
  Py_ssize_t count = PyNumber_AsSsize_t(argument, NULL);
  if (count < 0) {
    if (!PyErr_Occurred()) refuse("InputError", "count must not be negative");
    return NULL;
  }
  Py_buffer view;
  PyObject *block = new_block(count, &view);
  if (!block) return NULL;
  int32_t result = enter(gate);
  if (result == 0) {
    int16_t *samples = view.buf;
    for (size_t done = 0; result >= 0 && done < (size_t)count; done += STRETCH) {
      size_t sounding, rest = at_most(STRETCH, (size_t)count - done);
      Py_BEGIN_ALLOW_THREADS
      result = ((Pull)gate->pull)(gate->sound_object, samples + done, rest, &sounding);
      Py_END_ALLOW_THREADS
      if (result < 0) fail(result);
      else if (done + rest < (size_t)count) result = PyErr_CheckSignals();
    }
    unlock(gate);
  }
  PyBuffer_Release(&view);
  if (result < 0) Py_CLEAR(block);
  return block;
}

/* Adds what `describe` makes of a poll's result to the list, unless that is None. */
static int collect(PyObject *events, PyObject *describe, int32_t kind) {
  if (kind < 0) return fail(kind);
  PyObject *event = PyObject_CallFunction(describe, "i", kind);
  int status = !event ? -1 : event == Py_None ? 0 : PyList_Append(events, event);
  Py_XDECREF(event);
  return status;
}

/* Takes the samples and the lock, and gives an empty list for end_push(). */
static PyObject *begin_push(Gate *gate, PyObject *samples, Sound *sound) {
  if (read_sound(samples, sound) < 0) return NULL;
  PyObject *events = PyList_New(0);
  if (events && enter(gate) < 0) Py_CLEAR(events);
  if (!events) release_sound(sound);
  return events;
}

static PyObject *end_push(Gate *gate, Sound *sound, PyObject *events, int status) {
  unlock(gate);
  release_sound(sound);
  if (status < 0) Py_CLEAR(events);
  return events;
}

static PyObject *gate_receive(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  if (count != 2) return PyErr_Format(PyExc_TypeError, "receive() takes 2 arguments");
  Gate *gate = (Gate *)self;
  Sound sound;
  PyObject *events = begin_push(gate, arguments[0], &sound);
  if (!events) return NULL;
  int status = 0;
  int32_t kind = 0;
  size_t done = 0;
  do {
    size_t used = 0, rest = at_most(STRETCH, sound.count - done);
    Py_BEGIN_ALLOW_THREADS
    if (kind == 0 && rest)
      kind = ((ReceiverPush)gate->push)(gate->sound_object, sound.samples + done, rest, &used);
    if (kind >= 0) kind = ((ReceiverPoll)gate->poll)(gate->polled_object, gate->event);
    Py_END_ALLOW_THREADS
    done += used;
    if (kind != 0) status = collect(events, arguments[1], kind);
    else if (done < sound.count) status = PyErr_CheckSignals();
  } while (status == 0 && (kind != 0 || done < sound.count));
  return end_push(gate, &sound, events, status);
}

static int ask(PyObject *function, uint32_t *number) {
  PyObject *answer = PyObject_CallNoArgs(function);
  if (answer) *number = (uint32_t)PyLong_AsUnsignedLongMask(answer);
  Py_XDECREF(answer);
  return PyErr_Occurred() ? -1 : 0;
}

/* Asks for the day once a second, by either the sample count or the system's clock. */
static int update_day(Gate *gate, PyObject *today) {
  time_t now = time(NULL);
  if (now == gate->time_at_day && gate->heard - gate->heard_at_day < gate->rate) return 0;
  if (ask(today, &gate->day) < 0) return -1;
  gate->time_at_day = now;
  gate->heard_at_day = gate->heard;
  return 0;
}

static PyObject *gate_converse(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
  if (count != 4) return PyErr_Format(PyExc_TypeError, "converse() takes 4 arguments");
  Gate *gate = (Gate *)self;
  PyObject *clock = arguments[2], *today = arguments[3];
  Sound sound;
  PyObject *events = begin_push(gate, arguments[0], &sound);
  if (!events) return NULL;
  int status = clock == Py_None ? 0 : ask(clock, &gate->now_ms);
  if (status == 0 && today != Py_None) status = update_day(gate, today);
  int32_t kind = 0;
  /* A link holds few messages between polls, so a long block goes in pieces. */
  size_t done = 0, piece = (size_t)(gate->rate / 20);
  while (status == 0) {
    size_t used = kind != 0 ? 0 : at_most(piece, sound.count - done);
    gate->heard += used;
    if (clock == Py_None) gate->now_ms = (uint32_t)(gate->heard * 1000 / gate->rate);
    void *party = gate->polled_object;
    Py_BEGIN_ALLOW_THREADS
    if (used) kind = ((LinkPush)gate->push)(gate->sound_object, sound.samples + done, used);
    if (kind >= 0 && today == Py_None) kind = ((Poll)gate->poll)(party, gate->now_ms, gate->event);
    else if (kind >= 0) kind = ((DatedPoll)gate->poll)(party, gate->now_ms, gate->day, gate->event);
    Py_END_ALLOW_THREADS
    done += used;
    if (kind != 0) status = collect(events, arguments[1], kind);
    else if (done == sound.count) break;
    else if (done % STRETCH < used) status = PyErr_CheckSignals();
  }
  return end_push(gate, &sound, events, status);
}

static PyObject *gate_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
  static char *names[] = {"sound", "pull", "push", "polled", "poll", "event", "rate", NULL};
  unsigned long long sound = 0, pull = 0, push = 0, polled = 0, poll = 0, event = 0, rate = 0;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|$KKKKKKK", names, &sound, &pull, &push,
                                   &polled, &poll, &event, &rate))
    return NULL;
  Gate *gate = (Gate *)PyType_GenericAlloc(type, 0);
  if (!gate) return NULL;
  gate->pull = (Function)(uintptr_t)pull;
  gate->push = (Function)(uintptr_t)push;
  gate->poll = (Function)(uintptr_t)poll;
  gate->sound_object = (void *)(uintptr_t)sound;
  gate->polled_object = (void *)(uintptr_t)polled;
  gate->event = (void *)(uintptr_t)event;
  gate->rate = rate;
  gate->lock = PyThread_allocate_lock();
  if (gate->lock) return (PyObject *)gate;
  Py_DECREF((PyObject *)gate);
  return PyErr_NoMemory();
}

static void gate_dealloc(PyObject *self) {
  PyObject *type = (PyObject *)Py_TYPE(self);
  if (((Gate *)self)->lock) PyThread_free_lock(((Gate *)self)->lock);
  PyObject_Free(self);
  Py_DECREF(type);
}

/* ---- The module ------------------------------------------------------------------------------ */

static PyMethodDef gate_methods[] = {
    {"__enter__", gate_enter, METH_NOARGS, NULL},
    {"__exit__", gate_exit, METH_VARARGS, NULL},
    {"close", gate_close, METH_NOARGS, NULL},
    {"pull", gate_pull, METH_O, NULL},
    {"receive", (PyCFunction)(Function)gate_receive, METH_FASTCALL, NULL},
    {"converse", (PyCFunction)(Function)gate_converse, METH_FASTCALL, NULL},
    {NULL, NULL, 0, NULL},
};

static PyMethodDef functions[] = {{"to_array", to_array, METH_O, NULL}, {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "ewallet._blocks", .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__blocks(void) {
  PyType_Slot slots[] = {
      {Py_tp_new, (void *)(uintptr_t)gate_new},
      {Py_tp_dealloc, (void *)(uintptr_t)gate_dealloc},
      {Py_tp_methods, gate_methods},
      {0, NULL},
  };
  PyType_Spec spec = {"ewallet._blocks.Gate", sizeof(Gate), 0, Py_TPFLAGS_DEFAULT, slots};
  PyObject *arrays = PyImport_ImportModule("array");
  one_sample = arrays ? PyObject_CallMethod(arrays, "array", "s[i]", "h", 0) : NULL;
  PyObject *type = one_sample ? PyType_FromSpec(&spec) : NULL;
  PyObject *module = type ? PyModule_Create(&definition) : NULL;
  if (module && PyModule_AddObjectRef(module, "Gate", type) < 0) Py_CLEAR(module);
  Py_XDECREF(type);
  Py_XDECREF(arrays);
  return module;
}
