/* What Roost tells a session: it times each request, and checks that each is answered once. */
#ifndef STORM_EVENTS_H
#define STORM_EVENTS_H

#include "session.h"

/* Sets the user, event, log and span callbacks. */
void events_connect(session *s, roost_desc *desc);

/* Enters a request that is about to be made, and returns the entry, which is its `user`. */
object *events_expect(session *s);

/* Moves the log lines of the last frame into `messages`. */
void events_collect(session *s);

/* A tile that is released before it has full detail does not count towards that wait. */
void events_forget(session *s, roost_request request);

/* Nothing is left to refine, which ends the wait of every complete tile. */
void events_count_refined(session *s);

#endif
