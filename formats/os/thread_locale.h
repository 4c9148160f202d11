/* Declares newlocale and uselocale, which macOS keeps in a header of its own. */
#ifndef FORMATS_OS_THREAD_LOCALE_H
#define FORMATS_OS_THREAD_LOCALE_H

#include <locale.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

#endif
