/* A node's formulas as they were written, for the view that shows them with their present numbers.
 *
 * A transcript has a line for each formula. Its first character counts from '0' through the
 * position, rotation and scale, and is '9' for one scale on all axes. In the rest, each name that
 * has a value is written {name:REF}, with a ref of the node's program. */
#ifndef SERVER_COMPILE_TRANSCRIPT_H
#define SERVER_COMPILE_TRANSCRIPT_H

#include "server/compile/nodes.h"

/* Only so many nodes have one, which keeps a generated scene's download small. */
enum { TRANSCRIPT_MAX_NODES = 2000 };

/* In place of compiler_emit(), for a node whose transform has been read. */
bool emit_with_transcript(compiler_t *compiler, const node_source_t *source, node_t *node);

#endif
