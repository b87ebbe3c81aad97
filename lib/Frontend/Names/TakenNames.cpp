#include "Frontend/Names/TakenNames.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace acc2cuda::frontend {

using llvm::StringRef;

static constexpr StringRef OfCuda =
    "all any atomicAdd atomicAnd atomicCAS atomicDec atomicExch atomicInc atomicMax atomicMin "
    "atomicOr atomicSub atomicXor ballot clock64 cospi cyl_bessel_i0 cyl_bessel_i1 dim3 erfcinv "
    "erfcx erfinv fdivide isfinite isinf isnan libraryPropertyType llmax llmin max min norm "
    "norm3d norm4d normcdf normcdfinv rcbrt rhypot rnorm rnorm3d rnorm4d rsqrt saturate signbit "
    "sincospi sinpi syncthreads_and syncthreads_count syncthreads_or tex1D tex1Dfetch tex2D tex3D "
    "ullmax ullmin umax umin";

static constexpr StringRef OfLibrary =
    "FILE a64l abort abs acos acosh aligned_alloc alloca arc4random arc4random_buf "
    "arc4random_uniform asctime asin asinh asprintf at_quick_exit atan atan2 atanh atexit atof "
    "atoi atol basename bcmp bcopy bsearch bzero calloc canonicalize canonicalize_file_name cbrt "
    "ceil clearenv clearerr clock clock_adjtime clock_getcpuclockid clock_getres clock_gettime "
    "clock_nanosleep clock_settime clock_t copysign cos cosh ctermid ctime cuserid daddl daylight "
    "ddivl dev_t dfmal difftime div div_t dmull double_t dprintf drand48 drand48_data drem dsqrtl "
    "dsubl dysize ecvt erand48 erf erfc exit exp exp10 exp2 explicit_bzero expm1 fabs fadd fclose "
    "fcloseall fcvt fd_mask fd_set fdim fdiv fdopen feof ferror fflush ffma ffs fgetc fgetpos "
    "fgets fileno finite float_t flockfile floor fma fmax fmaximum fmaximum_mag fmaximum_mag_num "
    "fmaximum_num fmaxmag fmemopen fmin fminimum fminimum_mag fminimum_mag_num fminimum_num "
    "fminmag fmod fmul fopen fopencookie fprintf fputc fputs fread free freopen frexp fromfp "
    "fromfpx fscanf fseek fseeko fsetpos fsqrt fsub ftell ftello ftrylockfile funlockfile fwrite "
    "gamma gcvt getc getchar getdate getdate_err getdelim getenv getline getloadavg getpayload "
    "getpt getsubopt getw gid_t gmtime grantpt hypot id_t ilogb index initstate int16_t int32_t "
    "int64_t int8_t isalnum isalpha isascii isblank iscanonical iscntrl isctype isdigit isgraph "
    "isinff isinfl islower isnanf isnanl isprint ispunct issignaling isspace isupper isxdigit "
    "itimerspec j0 j1 jn jrand48 key_t l64a labs lcong48 ldexp ldiv ldiv_t lgamma llabs lldiv "
    "llogb llrint llround locale_t localtime log log10 log1p log2 logb lrand48 lrint lround "
    "malloc mblen mbstowcs mbtowc memccpy memchr memcmp memcpy memfrob memmem memmove mempcpy "
    "memrchr memset mkdtemp mkostemp mkostemps mkstemp mkstemps mktemp mktime mode_t modf mrand48 "
    "nan nanosleep nearbyint nextafter nextdown nexttoward nextup nrand48 obstack obstack_printf "
    "obstack_vprintf off_t on_exit open_memstream pclose perror pid_t popen posix_memalign "
    "posix_openpt pow printf pselect ptsname putc putchar putenv puts putw qecvt qfcvt qgcvt "
    "qsort quick_exit rand random random_data rawmemchr realloc reallocarray realpath remainder "
    "remove remquo rename renameat renameat2 rewind rindex rint round roundeven rpmatch scalb "
    "scalbln scalbn scanf secure_getenv seed48 select setbuf setbuffer setenv setlinebuf "
    "setpayload setpayloadsig setstate setvbuf sigabbrev_np sigdescr_np sigevent signgam "
    "significand sin sincos sinh size_t snprintf sprintf sqrt srand srand48 srandom sscanf "
    "ssize_t stderr stdin stdout stpcpy stpncpy strcasecmp strcasestr strcat strchr strchrnul "
    "strcmp strcoll strcpy strcspn strdup strerror strerrordesc_np strerrorname_np strfry "
    "strftime strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strptime strrchr "
    "strsep strsignal strspn strstr strtod strtof strtok strtol strtold strtoq strtoul strtouq "
    "strverscmp strxfrm system tan tanh tempnam tgamma time time_t timegm timelocal timer_create "
    "timer_delete timer_getoverrun timer_gettime timer_settime timer_t timespec timespec_get "
    "timespec_getres timeval timex timezone tm tmpfile tmpnam toascii tolower totalorder "
    "totalordermag toupper trunc tzname tzset u_char u_int u_long u_short ufromfp ufromfpx uid_t "
    "uint ulong ungetc unlockpt unsetenv ushort va_list valloc vasprintf vdprintf vfprintf "
    "vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcstombs wctomb y0 y1 yn";

bool isTakenByCuda(StringRef Name) {
  static const llvm::StringSet<> Stems = [] {
    llvm::StringSet<> All;
    for (const StringRef List : {OfCuda, OfLibrary})
      All.insert_range(llvm::split(List, ' '));
    return All;
  }();
  static const llvm::Regex Vectors(
      "^(make_)?(u?(char|short|int|long|longlong)|float|double)[1-4]$");
  for (const StringRef Suffix : {"", "f", "l", "_r", "64"})
    if (Name.ends_with(Suffix) && Stems.contains(Name.drop_back(Suffix.size())))
      return true;
  return Vectors.match(Name);
}

} // namespace acc2cuda::frontend
