/* Neighbourhoods that reach into other ranks' parts.
 *
 * A part is cut into pieces. Its interior needs no other rank, and runs on the caller's arrays. Near each end lies a
 * seam, as deep as the call's largest radius along the split axis. A seam runs on a small copy that holds its own slabs
 * and all their neighbours, whether those come from another rank or from the edge mode. */
#ifndef PAR_HALO_H
#define PAR_HALO_H

#include "dispatch/ranks/part.h"

/* Notes a PAR_AROUND on this rank's part, after any that lies inside it. */
void par_note_halo(par_frame *f, const par_expr *around, const par_grid *grid);

/* Fetches the neighbours for all of them. The backend has just been settled. */
void par_settle_halos(par_frame *f);

enum { PAR_MOST_PIECES = 3 };

typedef struct {
    par_range range; /* in the part */
    bool is_seam;
} par_piece;

/* A rank's pieces, in order. Returns how many there are. */
int par_pieces_of(const par_ranks *r, int rank, par_piece pieces[PAR_MOST_PIECES]);

/* e, which may be NULL, for the elements of one of this rank's pieces. Its element 0 is then the part's element
 * par_origin_of(piece). */
par_expr *par_on_piece(par_frame *f, par_expr *e, par_piece piece);
static inline int64_t par_origin_of(par_piece piece) { return piece.is_seam ? piece.range.first : 0; }

/* Adds a map of the whole part piece by piece, and returns true, if it has a neighbourhood that was noted. */
bool par_add_map_by_pieces(par_frame *f, par_stores stores);

#endif
