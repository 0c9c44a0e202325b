/* An ALSA plug-in that is as strict as a sound card, where a sound server is forgiving: it has one
 * format and one user, runs by the clock, and stops when its buffer runs over or dry.
 *
 * It records its file in a loop, or appends to it what it really played. */
#define _GNU_SOURCE
#define PIC
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/file.h>
#include <sys/timerfd.h>

typedef struct {
  snd_pcm_ioplug_t io;
  int file;
  long frame_bytes;
  double started; /* seconds; 0 while stopped */
} card;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static long frames_elapsed(snd_pcm_ioplug_t *io) {
  card *self = io->private_data;
  return self->started > 0 ? (long)((now() - self->started) * io->rate) : 0;
}

static int start(snd_pcm_ioplug_t *io) {
  ((card *)io->private_data)->started = now();
  return 0;
}

static int stop(snd_pcm_ioplug_t *io) {
  card *self = io->private_data;
  long unplayed = self->started > 0 ? (long)io->appl_ptr - frames_elapsed(io) : 0;
  self->started = 0;
  if (io->stream == SND_PCM_STREAM_CAPTURE || unplayed <= 0) return 0;
  return ftruncate(self->file, lseek(self->file, 0, SEEK_END) - unplayed * self->frame_bytes);
}

static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *io) {
  long limit = (long)(io->appl_ptr + (io->stream == SND_PCM_STREAM_CAPTURE ? io->buffer_size : 0));
  long elapsed = frames_elapsed(io);
  return elapsed > limit ? -EPIPE : elapsed;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas,
                                  snd_pcm_uframes_t offset, snd_pcm_uframes_t frames) {
  card *self = io->private_data;
  char *bytes = (char *)areas->addr + (long)offset * self->frame_bytes;
  size_t count = frames * (size_t)self->frame_bytes;
  ssize_t moved;
  if (io->stream == SND_PCM_STREAM_PLAYBACK) {
    moved = write(self->file, bytes, count);
  } else {
    long length = lseek(self->file, 0, SEEK_END);
    memset(bytes, 0, count);
    long place = (long)io->appl_ptr * self->frame_bytes;
    moved = length ? pread(self->file, bytes, count, place % length) : 0;
  }
  return moved < 0 ? -errno : (snd_pcm_sframes_t)frames;
}

static int poll_revents(snd_pcm_ioplug_t *io, struct pollfd *polled, unsigned count,
                        unsigned short *events) {
  uint64_t ticks;
  int ticked = count > 0 && read(polled->fd, &ticks, sizeof ticks) > 0;
  *events = !ticked ? 0 : io->stream == SND_PCM_STREAM_CAPTURE ? POLLIN : POLLOUT;
  return 0;
}

static int release(snd_pcm_ioplug_t *io) {
  card *self = io->private_data;
  close(self->file);
  close(io->poll_fd);
  free(self);
  return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = start, .stop = stop, .prepare = stop, .pointer = pointer,
    .transfer = transfer, .poll_revents = poll_revents, .close = release};

static const char *text(snd_config_t *settings, const char *key) {
  const char *value = "";
  snd_config_t *node;
  if (snd_config_search(settings, key, &node) == 0) snd_config_get_string(node, &value);
  return value;
}

SND_PCM_PLUGIN_DEFINE_FUNC(card) {
  static const struct itimerspec tick = {{0, 5000000}, {0, 5000000}};
  static const unsigned access[] = {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED};
  unsigned format = (unsigned)snd_pcm_format_value(text(conf, "format"));
  unsigned rate = (unsigned)atoi(text(conf, "rate"));
  unsigned channels = (unsigned)atoi(text(conf, "channels"));
  int file = open(text(conf, "file"), O_RDWR | O_CREAT | O_APPEND, 0600);
  card *self;
  int error;
  (void)root;
  if (flock(file, LOCK_EX | LOCK_NB) != 0) return -EBUSY;
  if (!(self = calloc(1, sizeof *self))) return -ENOMEM;

  self->file = file;
  self->frame_bytes = snd_pcm_format_size((snd_pcm_format_t)format, channels);
  self->io.version = SND_PCM_IOPLUG_VERSION;
  self->io.name = "card";
  self->io.flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA; /* the pointer does not wrap at the buffer */
  self->io.poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
  self->io.poll_events = POLLIN;
  self->io.callback = &callbacks;
  self->io.private_data = self;
  timerfd_settime(self->io.poll_fd, 0, &tick, NULL);
  if ((error = snd_pcm_ioplug_create(&self->io, name, stream, mode)) < 0) return error;

  snd_pcm_ioplug_set_param_list(&self->io, SND_PCM_IOPLUG_HW_ACCESS, 2, access);
  snd_pcm_ioplug_set_param_list(&self->io, SND_PCM_IOPLUG_HW_FORMAT, 1, &format);
  snd_pcm_ioplug_set_param_minmax(&self->io, SND_PCM_IOPLUG_HW_CHANNELS, channels, channels);
  snd_pcm_ioplug_set_param_minmax(&self->io, SND_PCM_IOPLUG_HW_RATE, rate, rate);
  snd_pcm_ioplug_set_param_minmax(&self->io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 256, 1 << 18);
  snd_pcm_ioplug_set_param_minmax(&self->io, SND_PCM_IOPLUG_HW_PERIODS, 2, 64);
  *pcmp = self->io.pcm;
  return 0;
}

SND_PCM_PLUGIN_SYMBOL(card)
