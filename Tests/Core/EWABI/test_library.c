/* Version, error texts and the list of profiles. */
#include "../../Support/C/check.h"

static void version_is_the_headers(void) { EQUAL(ew_version(), EW_VERSION); }

static void each_error_has_words_of_its_own(void) {
  const char *unknown = ew_strerror(INT32_MIN);
  CHECK(strlen(unknown) > 0);
  for (int32_t code = EW_OK; code >= EW_ERROR_INCOMPLETE; code--) {
    CHECK(strlen(ew_strerror(code)) > 0);
    CHECK(strcmp(ew_strerror(code), unknown) != 0);
    for (int32_t other = EW_OK; other > code; other--)
      CHECK(strcmp(ew_strerror(code), ew_strerror(other)) != 0);
  }
  EQUAL(strcmp(ew_strerror(EW_EVENT_DAMAGED), ew_strerror(EW_OK)), 0);
  EQUAL(strcmp(ew_strerror(INT32_MAX), ew_strerror(EW_OK)), 0);
}

static void self_test_passes(void) {
  OK(ew_self_test());
  CHECK(strstr(ew_strerror(EW_ERROR_SELF_TEST), "self-test") != NULL);
}

static void is_described(const ew_profile_info *info) {
  CHECK(info->profile != 0 && (info->profile & (info->profile - 1)) == 0);
  CHECK(strlen(info->name) > 0 && strlen(info->use) > 0);
  CHECK(info->low_hz < info->high_hz && 2 * info->high_hz <= info->min_rate);
  CHECK(info->min_rate >= EW_MIN_RATE && info->min_rate <= RATE);
  size_t measured = 128 * RATE / encoded(info->profile, RATE, 128).count;
  CHECK(info->bytes_per_second + 1 >= measured && info->bytes_per_second <= measured + 1);
}

static void profiles_are_described_truly(void) { each_profile(is_described); }

static void profile_at_checks_its_arguments(void) {
  ew_profile_info *info = guarded(sizeof *info);
  info->size = sizeof *info;
  EQUAL(ew_profile_at(32, info), EW_ERROR_PROFILE);
  EQUAL(ew_profile_at(256, info), EW_ERROR_PROFILE);
  EQUAL(ew_profile_at(UINT32_MAX, info), EW_ERROR_PROFILE);
  EQUAL(ew_profile_at(0, NULL), EW_ERROR_NULL);
  EQUAL(ew_profile_at(0, misaligned(info)), EW_ERROR_ALIGNMENT);
  info->size = sizeof *info - 1;
  EQUAL(ew_profile_at(0, info), EW_ERROR_STRUCT_SIZE);
}

static void a_struct_from_a_later_version_keeps_its_extra_fields(void) {
  ew_profile_info *info = guarded_fill(sizeof *info + 16, 0xEE);
  info->size = sizeof *info + 16;
  OK(ew_profile_at(0, info));
  EQUAL(info->size, sizeof *info + 16);
  CHECK(is_filled(info + 1, 16, 0xEE));
}

void test_library(void) {
  RUN(version_is_the_headers);
  RUN(each_error_has_words_of_its_own);
  RUN(self_test_passes);
  RUN(profiles_are_described_truly);
  RUN(profile_at_checks_its_arguments);
  RUN(a_struct_from_a_later_version_keeps_its_extra_fields);
}
