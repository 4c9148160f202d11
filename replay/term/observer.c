#include "replay/term/observer.h"

void observers_add(struct observers *observers, struct observer *observer)
{
    struct observer **link = &observers->first;
    while (*link)
        link = &(*link)->next;
    *link = observer;
    observer->next = NULL;
    observers->kinds |= observer->kinds;
}

void observers_remove(struct observers *observers, struct observer *observer)
{
    observers->kinds = 0;
    for (struct observer **link = &observers->first; *link;) {
        if (*link == observer) {
            *link = observer->next;
        } else {
            observers->kinds |= (*link)->kinds;
            link = &(*link)->next;
        }
    }
}

void observers_tell(const struct observers *observers, const struct term_event *event)
{
    for (const struct observer *observer = observers->first; observer; observer = observer->next)
        if (observer->kinds & event->kind)
            observer->notify(observer->user, event);
}
