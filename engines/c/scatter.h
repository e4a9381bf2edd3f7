/*
scatter.h reads a build of scatter in a game. It is one file of C99 that also compiles as C++, and needs only the C library.

In one source file:

    #define SCATTER_IMPLEMENTATION
    #include "scatter.h"

Once:

    scatter_build *build;
    scatter_error error;
    if (scatter_open("levels/jungle", NULL, &build, &error)) return puts(error.message);

Each frame:

    scatter_view view;
    scatter_stream(build, camera.eye, 1, 50, &error);
    scatter_choose(build, &camera, &view, &error);
    for (size_t i = 0; i < view.patch_count; i++) {
      scatter_patch *patch = view.patches[i];
      if (!patch->user) {
        scatter_merge(build, patch, vertices, indices);
        patch->user = upload(vertices, patch->vertex_count, indices, patch->index_count);
      }
      draw(patch->user, patch->layer, patch->offset);
    }
    for (size_t i = 0; i < view.batch_count; i++) draw_instanced(&view.batches[i]);
    draw_far_forest(view.runs, view.run_count);

When a tree is cut:

    const scatter_thing *things;
    size_t count;
    scatter_near(build, axe, 0.5, SCATTER_COLLIDING, &things, &count, &error);
    if (count) scatter_hide(build, things[0].id, 1, NULL, &error);

And if things[0].kind->pieces names a file, read it with scatter_read_pieces, make a scatter_new_wreck of it, and scatter_strike that.

example/ is a whole program in OpenGL, and ../shaders has the shaders' functions in GLSL and HLSL.

Places are metres with Y up, as in the CSV export: the level's origin is already added. A place is a double, and every float
counts from a place nearby, so a large level stays exact. The frame is right-handed unless the build is `mirrored`. Nothing here
depends on which it is: put your own axes, units and mirror into the matrix that you draw and choose with.

There is no global state. Use a build from one thread at a time, with two exceptions: any thread may call scatter_read and its like at
any time, and many may scatter_merge at once while nothing else runs. Your allocator and reader are called on the caller's thread.
An `error` may be NULL. After any failure the build is still usable. No file, however damaged, makes it read or write out of bounds.
Treat every field but `user` and `detail` as read-only, and start your own structs as zeros: a later version may add fields.

Define SCATTER_NO_STDIO to leave out the reader that calls fopen, and SCATTER_API to declare the functions your own way.
*/
#ifndef SCATTER_H
#define SCATTER_H

#include <stddef.h>
#include <stdint.h>

#ifndef SCATTER_API
#define SCATTER_API extern
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum scatter_result {
  SCATTER_OK,
  SCATTER_LATER,      /* your reader does not have a file yet: call again */
  SCATTER_NOT_FOUND,  /* the build has no such thing */
  SCATTER_UNREADABLE, /* a file is missing, or cannot be read */
  SCATTER_DAMAGED,
  SCATTER_NEWER, /* a file has a version that this scatter.h does not know */
  SCATTER_NO_MEMORY
} scatter_result;

typedef struct scatter_error {
  char message[512]; /* the file, what is wrong, and what to do */
} scatter_error;

typedef struct scatter_options {
  void *user; /* passed to each of these */
  /* Give both or neither. They default to malloc and free, and must align as malloc does. */
  void *(*allocate)(void *user, size_t size);
  void (*deallocate)(void *user, void *memory);
  /* Gives a whole file, in memory from `allocate` that the runtime then owns. The path is the folder, a slash and a name.
     It returns SCATTER_OK, SCATTER_UNREADABLE or SCATTER_NO_MEMORY; or it starts a read in the background and returns SCATTER_LATER. */
  scatter_result (*read)(void *user, const char *path, void **data, size_t *size);
  /* Takes back what you put in a patch's `user`, when the patch is streamed out or one of its plants is hidden or shown.
     It must not call the runtime. */
  void (*release)(void *user, void *uploaded);
} scatter_options;

/* ---- What the manifest says. docs/build-format.md explains each field. A file that a build leaves out is NULL, and a text is "". ---- */

typedef enum scatter_shape { SCATTER_CAPSULE, SCATTER_HULL, SCATTER_MESH } scatter_shape;

/* In the frame of the mesh that it belongs to. A capsule's radius and height take a thing's scale[1] alone, so it stays round. */
typedef struct scatter_collider {
  scatter_shape shape;
  double at[3], radius, height; /* a capsule stands along Y with its middle at `at`; its height is from tip to tip */
  const float *points;          /* a hull's corners: x, y, z */
  size_t point_count;
  const char *mesh; /* for scatter_read_model */
  double soft_below; /* an automatic plant of a smaller scale lacks it; a thing's collider_count allows for that */
} scatter_collider;

typedef struct scatter_property {
  const char *name, *value;
} scatter_property;

/* A mesh that is drawn near the camera. `from` and `to` are the distances for scatterSwap; the high mesh is from 0. */
typedef struct scatter_lod {
  const char *mesh; /* for scatter_read_model */
  double from, to;
  void *user;
} scatter_lod;

/* A kind of plant, or what an object is. */
typedef struct scatter_kind {
  const char *name, *variant, *asset;
  scatter_lod *lods; /* the high mesh first; an object has only that */
  size_t lod_count;
  double min[3], max[3]; /* of the high mesh */
  double bend, flutter;
  const scatter_collider *colliders;
  size_t collider_count;
  const scatter_property *properties;
  size_t property_count;
  const char *pieces; /* for scatter_read_pieces; NULL if it never breaks */
  void *user;
} scatter_kind;

/* How to draw a layer's far forest: docs/far-forest.md. */
typedef struct scatter_forest {
  const char **impostors, **normals; /* PNG mip levels, the largest first */
  size_t level_count;                /* 0 if the layer has no far forest */
  const char *impostors_dds, *normals_dds;
  size_t columns, rows, side;
  double detail; /* you may change it: half draws about a quarter of the farthest plants */
} scatter_forest;

typedef struct scatter_layer {
  const char *name;
  int grass; /* it is like undergrowth: far plants shrink, and do not dissolve */
  int split_alpha;
  double view_distance, close_distance, far_distance, fade_range, ground_blend;
  const char **atlas; /* PNG mip levels, the largest first */
  size_t atlas_count;
  const char *atlas_dds;
  scatter_forest forest;
  scatter_kind *kinds;
  size_t kind_count;
  void *user;
} scatter_layer;

/* A plant or an object. A point p of its meshes and colliders is at position + rotate(rotation, p * scale). */
typedef struct scatter_thing {
  uint64_t id;          /* stays with it from build to build */
  const char *label;    /* the designer's id for a plant, or "": then the CSV has `id` as 16 hex digits. Good until scatter_stream */
  scatter_layer *layer; /* NULL for an object */
  scatter_kind *kind;
  double position[3], rotation[4], scale[3]; /* the rotation is a quaternion: x, y, z, w */
  double distance;                           /* of `position` from the point given to scatter_near */
  size_t collider_count; /* it has this many of its kind's colliders, from the first */
  int hidden;
} scatter_thing;

typedef struct scatter_grid {
  const char *file;
  size_t columns, rows;
} scatter_grid;

/* A region's part of the ground's shadow. */
typedef struct scatter_region {
  const char *shadow; /* a grey PNG */
  size_t texels[4];   /* x0, z0, x1, z1 */
} scatter_region;

typedef struct scatter_build {
  const char *name;
  double origin[2], size[2]; /* the x and z of the level's corner, and its sides */
  int mirrored;              /* the level is left-handed */
  double sun[3], shadow_texel;
  uint8_t sun_shadow[3];
  double wind[2]; /* its direction times its strength, as scatterWind takes it */
  scatter_grid heights, colors, map;
  uint8_t material_colors[16][3];
  int wraps, has_water;
  double water_level;
  scatter_layer *layers;
  size_t layer_count;
  scatter_thing *objects;
  size_t object_count;
  const scatter_region *regions;
  size_t region_count;
} scatter_build;

/* Reads and checks a build's manifest. `options` may be NULL. */
SCATTER_API scatter_result scatter_open(const char *folder, const scatter_options *options, scatter_build **build, scatter_error *error);

SCATTER_API void scatter_close(scatter_build *build);

/* Reads every file of the build, and stops at the first that is missing or damaged. It cannot wait for SCATTER_LATER.
   A game does not need it: each file is checked as it is read. */
SCATTER_API scatter_result scatter_verify(const scatter_build *build, scatter_error *error);

/* ---- Drawing ---- */

/* The first 40 bytes are the merged vertex of docs/patch-format.md. The plant's tint and its shade at this height are applied. */
typedef struct scatter_vertex {
  float position[3]; /* from the patch's offset */
  int8_t normal[3];
  uint8_t seed;
  uint16_t uv[2];
  uint8_t tint[4];  /* linear: the mesh's vertex colour times the plant's tint */
  uint8_t color[3]; /* sRGB: what the plant inherits from the ground */
  uint8_t shade;
  float foot[3];               /* from the patch's offset */
  float height, bend, flutter; /* for scatterWind */
} scatter_vertex;

/* One draw call. Under the layer's split_alpha it is two: the solid indices without the alpha test, and then the rest. */
typedef struct scatter_patch {
  scatter_layer *layer;
  double offset[3];
  double min[3], max[3];                         /* around it in the world, however the wind blows */
  size_t vertex_count, index_count, solid_count; /* without its hidden plants; never over 65535 vertices or 1 << 24 indices */
  void *user;                                    /* NULL until you set it, and again after options.release */
} scatter_patch;

/* A plant that is drawn with one of its near meshes. */
typedef struct scatter_instance {
  float transform[3][4]; /* rows, from the camera's anchor: the last column is its foot */
  uint8_t color[3];      /* sRGB: what it inherits from the ground */
  uint8_t shade;         /* at its foot */
  uint8_t tint[3];       /* sRGB */
  uint8_t seed;
  uint8_t shades[4]; /* for scatterShade */
  float height;
  uint64_t id;
} scatter_instance;

/* One instanced draw call for each part of the mesh. */
typedef struct scatter_batch {
  scatter_layer *layer;
  scatter_kind *kind;
  scatter_lod *lod;
  const scatter_instance *instances;
  size_t instance_count;
} scatter_batch;

/* Far plants as far.glsl takes them, with places from the level's corner. Copy all of a layer's runs into one buffer, and draw it in one call. */
typedef struct scatter_run {
  scatter_layer *layer;
  const uint8_t *plants; /* 64 bytes each */
  size_t plant_count;
} scatter_run;

typedef struct scatter_camera {
  double eye[3];
  double anchor[3]; /* where your floats count from: the eye, a floating origin, or zero in a small level */
  /* Takes a place less the anchor into clip space, column after column as OpenGL has it. Only the four sides cull, so any
     kind of depth will do. Leave it zero to choose by distance alone, if your engine culls. */
  double view_projection[16];
} scatter_camera;

/* Each list is in the order of the layers. It is good until the next scatter_choose, scatter_stream or scatter_hide. */
typedef struct scatter_view {
  scatter_patch *const *patches; /* within a layer, the nearest first */
  size_t patch_count;
  const scatter_batch *batches;
  size_t batch_count;
  const scatter_run *runs;
  size_t run_count;
} scatter_view;

/* Loads what is drawn from within `margin` metres of any of `eye_count` places (x, y, z each), and drops what is twice that far
   from being drawn. With no places it drops everything. It goes on past files that fail, tells of the first, and tries them again 300 calls later.
   Once a reader has made a query wait, what a query has touched stays for 30 more calls, so that asking again gets further. */
SCATTER_API scatter_result scatter_stream(scatter_build *build, const double *eyes, size_t eye_count, double margin, scatter_error *error);

/* Lists what a camera draws of what is loaded. It reads no file. */
SCATTER_API scatter_result scatter_choose(scatter_build *build, const scatter_camera *camera, scatter_view *view, scatter_error *error);

/* Writes a patch's vertex_count vertices and index_count indices. */
SCATTER_API void scatter_merge(const scatter_build *build, const scatter_patch *patch, scatter_vertex *vertices, uint16_t *indices);

/* ---- Playing ---- */

enum {
  SCATTER_COLLIDING = 1, /* only things that have colliders */
  SCATTER_HIDDEN_TOO = 2
};

/* Lists the plants and objects whose own box, turned as they are, comes within `radius` of a point: the nearest first. The box holds
   the mesh, its capsule and its hulls. It loads the regions that it needs, until the next scatter_stream. The list is good until the next call. */
SCATTER_API scatter_result scatter_near(scatter_build *build, const double around[3], double radius, int flags, const scatter_thing **things,
                                        size_t *count, scatter_error *error);

/* Finds a plant by its id as the CSV spells it, or the first object of that name. It may read every region, so keep the id. */
SCATTER_API scatter_result scatter_find(scatter_build *build, const char *id, scatter_thing *thing, scatter_error *error);

/* Hides or shows a plant or an object, loaded or not, until the build is closed. If `thing` is given it gets what has that id,
   with its kind's pieces; or all zeros if that is not loaded. It searches all that is loaded, so restore a saved game before streaming. */
SCATTER_API scatter_result scatter_hide(scatter_build *build, uint64_t id, int hidden, scatter_thing *thing, scatter_error *error);

/* ---- Other files. Each result is yours until you give it to scatter_free. ---- */

typedef struct scatter_file {
  const uint8_t *data;
  size_t size;
} scatter_file;

typedef struct scatter_material {
  const char *name;
  float color[4];     /* linear */
  float cutoff;       /* of alpha; 0 if it is solid */
  scatter_file image; /* PNG or JPEG; no data if it has none */
  const char *image_file; /* in place of `image`, for scatter_read: a large picture that several meshes share */
  int clamp[2];       /* U and V do not repeat */
  void *user;
} scatter_material;

/* Triangles of one material. Parts may share their vertices. */
typedef struct scatter_part {
  const float *positions, *normals, *uvs, *colors; /* 3, 3, 2 and 3 a vertex; all but positions may be NULL. Colours are linear */
  size_t vertex_count;
  const uint32_t *indices;
  size_t index_count;
  scatter_material *material;
} scatter_part;

typedef struct scatter_model {
  const scatter_part *parts;
  size_t part_count;
} scatter_model;

/* Reads and checks any file that the build names, such as a level of an atlas. */
SCATTER_API scatter_result scatter_read(const scatter_build *build, const char *name, scatter_file **file, scatter_error *error);

/* Reads one of the build's meshes. It is no reader for glTF at large. */
SCATTER_API scatter_result scatter_read_model(const scatter_build *build, const char *name, scatter_model **model, scatter_error *error);

/* Takes NULL too. It does not need the build to be open still. */
SCATTER_API void scatter_free(void *result);

/* ---- Breakable things: docs/breakable.md. Places are in the mesh's own frame, and a piece or a bond is known by its index. ---- */

enum { SCATTER_NONE = -1 }; /* the parent of a piece of level 1, and the ground in a bond */

typedef enum scatter_event { SCATTER_IMPACT, SCATTER_BREAK, SCATTER_DESPAWN } scatter_event;

typedef struct scatter_substance {
  const char *name;
  double particle_size;
  const char *particles[3], *decals[3]; /* the game's own names, by event */
} scatter_substance;

typedef struct scatter_piece {
  int parent, level;
  const scatter_substance *substance;
  double volume, mass, center[3]; /* at scale 1. A piece of mass 0 is ground */
  const scatter_collider *hulls;
  size_t hull_count;
  scatter_model model;
  size_t closed; /* this many of its model's parts are the solid, and the rest ride on it */
} scatter_piece;

typedef struct scatter_bond {
  int a, b;
  double area, strength, at[3], normal[3]; /* the strength is an impulse, at scale 1 */
  int hinge, limited;                      /* a hinge turns about the normal */
  double limits[2];                        /* degrees */
} scatter_bond;

typedef struct scatter_pieces {
  const scatter_piece *pieces; /* a parent comes before its children */
  size_t piece_count;
  const scatter_bond *bonds;
  size_t bond_count;
  double step, timeout, timeout_variance, timeout_max_volume;
  int timeout_unseen;
} scatter_pieces;

/* One copy of some pieces, and the damage done to it so far. */
typedef struct scatter_wreck {
  const scatter_pieces *pieces;
  const uint8_t *drawn;  /* by piece */
  const uint8_t *broken; /* by bond */
} scatter_wreck;

typedef struct scatter_blow {
  double at[3], impulse;
  double radius;              /* of a blast; or 0 */
  const scatter_piece *piece; /* the one that a ray cast hit; or NULL for the nearest */
} scatter_blow;

/* Pieces that hold together: one rigid body. */
typedef struct scatter_group {
  const int *pieces;
  size_t piece_count;
  double volume, mass, center[3];
  double timeout; /* seconds until you should scatter_remove it; 0 if it stays */
  int particles;  /* it was too small to be a body, and is gone already */
} scatter_group;

typedef struct scatter_effect {
  scatter_event event;
  const char *particles, *decal;
  double at[3];
} scatter_effect;

/* Good until the wreck is next struck or removed from. */
typedef struct scatter_outcome {
  const int *broken, *opened; /* bonds in the order in which they broke, and pieces whose children have taken their place */
  size_t broken_count, opened_count;
  const scatter_group *loose; /* what has lost its way to the ground, or has split */
  size_t loose_count;
  const scatter_effect *effects;
  size_t effect_count;
  double impulse; /* what is left of the blow */
} scatter_outcome;

/* Reads a kind's `pieces`. Give them to scatter_free after their last wreck. */
SCATTER_API scatter_result scatter_read_pieces(const scatter_build *build, const char *name, scatter_pieces **pieces, scatter_error *error);

/* Makes an undamaged copy for a thing that has just been hit, to give to scatter_free. `levels` is the last that it may break to, or 0. */
SCATTER_API scatter_result scatter_new_wreck(const scatter_pieces *pieces, const scatter_thing *thing, int levels, scatter_wreck **wreck,
                                             scatter_error *error);

/* Breaks what a blow overloads. It moves nothing, and allocates nothing. */
SCATTER_API void scatter_strike(scatter_wreck *wreck, const scatter_blow *blow, scatter_outcome *outcome);

/* Takes away the loose group that holds a piece. The outcome has only effects. */
SCATTER_API void scatter_remove(scatter_wreck *wreck, int piece, scatter_outcome *outcome);

#ifdef __cplusplus
}
#endif
#endif /* SCATTER_H */

#if defined(SCATTER_IMPLEMENTATION) && !defined(SCATTER_IMPLEMENTED)
#define SCATTER_IMPLEMENTED

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No number in a file may pass this, so that sums and products of them stay finite. */
#define SCATTER__FAR 1e9

/* ---- Failures and memory ---- */

/* The head of an allocation in a pool. Two pointers keep what follows aligned for a double. */
typedef struct scatter__block {
  struct scatter__block *next;
  void *unused;
} scatter__block;

/* Allocations that are freed together. */
typedef struct scatter__pool {
  scatter__block *blocks;
} scatter__pool;

/* One call's work. The first failure sticks, and after it nothing is allocated and every list is empty.
   So a parser can go straight on, and need only look at `result` before it follows a pointer or an index. */
typedef struct scatter__job {
  const scatter_options *options;
  const char *folder, *file; /* what a failure names */
  scatter__pool *pool;
  scatter_error *error;
  scatter_result result;
} scatter__job;

static void scatter__fail(scatter__job *job, scatter_result result, const char *format, ...) {
  const char *advice = result == SCATTER_DAMAGED ? "; copy the build again, or build the level again"
                       : result == SCATTER_NEWER ? "; use the scatter.h of the scatter that made the build"
                                                 : "";
  char what[160];
  va_list values;
  if (job->result) return;
  job->result = result;
  if (!job->error) return;
  va_start(values, format);
  vsnprintf(what, sizeof what, format, values);
  va_end(values);
  size_t length = strlen(job->folder); /* of a long one, the end says most */
  snprintf(job->error->message, sizeof job->error->message, "%.180s%s%.80s: %s%s", job->folder + (length > 180 ? length - 180 : 0),
           length && job->file ? "/" : "", job->file ? job->file : "", what, advice);
}

static int scatter__require(scatter__job *job, int holds, const char *otherwise) {
  if (!holds) scatter__fail(job, SCATTER_DAMAGED, "%s", otherwise);
  return !job->result;
}

static void *scatter__allocate(scatter__job *job, size_t head, size_t count, size_t size) {
  if (job->result) return NULL;
  void *memory = count <= (SIZE_MAX / 2 - head) / size ? job->options->allocate(job->options->user, head + count * size) : NULL;
  if (!memory) scatter__fail(job, SCATTER_NO_MEMORY, "out of memory");
  return memory;
}

static void scatter__deallocate(const scatter_options *options, void *memory) {
  if (memory) options->deallocate(options->user, memory);
}

/* Returns zeros from the job's pool. */
static void *scatter__new(scatter__job *job, size_t count, size_t size) {
  scatter__block *block = (scatter__block *)scatter__allocate(job, sizeof *block, count, size);
  if (!block) return NULL;
  block->next = job->pool->blocks;
  job->pool->blocks = block;
  return memset(block + 1, 0, count * size);
}
#define SCATTER__NEW(job, type, count) ((type *)scatter__new(job, count, sizeof(type)))

static void scatter__drain(const scatter_options *options, scatter__pool *pool) {
  while (pool->blocks) {
    scatter__block *block = pool->blocks;
    pool->blocks = block->next;
    scatter__deallocate(options, block);
  }
}

static const char *scatter__copy_text(scatter__job *job, const void *text, size_t length) {
  char *copy = SCATTER__NEW(job, char, length + 1);
  return copy ? (const char *)memcpy(copy, text, length) : "";
}

/* An array that grows. */
typedef struct scatter__list {
  void *items;
  size_t count, room;
} scatter__list;

static void *scatter__push(scatter__job *job, scatter__list *list, size_t size) {
  if (job->result) return NULL;
  if (list->count == list->room) {
    size_t room = 2 * list->room + 8;
    void *items = scatter__allocate(job, 0, room, size);
    if (!items) return NULL;
    if (list->count) memcpy(items, list->items, list->count * size);
    scatter__deallocate(job->options, list->items);
    list->items = items, list->room = room;
  }
  return memset((char *)list->items + list->count++ * size, 0, size);
}
#define SCATTER__PUSH(job, list, type) ((type *)scatter__push(job, list, sizeof(type)))

static void scatter__sort(scatter__list *list, size_t size, int (*compare)(const void *, const void *)) {
  if (list->count) qsort(list->items, list->count, size, compare);
}

/* ---- Little-endian numbers, and checksums ---- */

static uint16_t scatter__u16(const uint8_t *p) { return (uint16_t)(p[0] | p[1] << 8); }
static uint32_t scatter__u32(const uint8_t *p) { return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24; }
static uint64_t scatter__u64(const uint8_t *p) { return scatter__u32(p) | (uint64_t)scatter__u32(p + 4) << 32; }

/* The two readers of floats test the bits, since -ffast-math would drop a test for NaN. */
static float scatter__f32(scatter__job *job, const uint8_t *p) {
  uint32_t bits = scatter__u32(p);
  float value = 0;
  if (scatter__require(job, (bits >> 23 & 0xff) < 127 + 30, "a number is out of range")) memcpy(&value, &bits, sizeof value);
  return value;
}

static double scatter__f64(scatter__job *job, const uint8_t *p) {
  uint64_t bits = scatter__u64(p);
  double value = 0;
  if (scatter__require(job, (bits >> 52 & 0x7ff) < 1023 + 30, "a number is out of range")) memcpy(&value, &bits, sizeof value);
  return value;
}

/* CRC-32C, four bytes at a time. */
typedef struct scatter__crc_tables {
  uint32_t of[4][256];
} scatter__crc_tables;

static void scatter__crc_prepare(scatter__crc_tables *tables) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 32; bit++) {
      crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78u : 0);
      tables->of[bit / 8][byte] = crc;
    }
  }
}

/* All that a patch file sums is a multiple of four bytes long. */
static uint32_t scatter__crc(const scatter__crc_tables *t, const uint8_t *data, size_t size) {
  uint32_t crc = 0xFFFFFFFFu;
  for (size_t i = 0; i + 4 <= size; i += 4) {
    crc ^= scatter__u32(data + i);
    crc = t->of[3][crc & 255] ^ t->of[2][crc >> 8 & 255] ^ t->of[1][crc >> 16 & 255] ^ t->of[0][crc >> 24];
  }
  return ~crc;
}

/* XXH3-64 with the default secret and no seed, as xxHash's specification 0.2.0 has it. */
static const uint8_t scatter__secret[192] = {
    0xb8, 0xfe, 0x6c, 0x39, 0x23, 0xa4, 0x4b, 0xbe, 0x7c, 0x01, 0x81, 0x2c, 0xf7, 0x21, 0xad, 0x1c, 0xde, 0xd4, 0x6d, 0xe9, 0x83, 0x90, 0x97, 0xdb,
    0x72, 0x40, 0xa4, 0xa4, 0xb7, 0xb3, 0x67, 0x1f, 0xcb, 0x79, 0xe6, 0x4e, 0xcc, 0xc0, 0xe5, 0x78, 0x82, 0x5a, 0xd0, 0x7d, 0xcc, 0xff, 0x72, 0x21,
    0xb8, 0x08, 0x46, 0x74, 0xf7, 0x43, 0x24, 0x8e, 0xe0, 0x35, 0x90, 0xe6, 0x81, 0x3a, 0x26, 0x4c, 0x3c, 0x28, 0x52, 0xbb, 0x91, 0xc3, 0x00, 0xcb,
    0x88, 0xd0, 0x65, 0x8b, 0x1b, 0x53, 0x2e, 0xa3, 0x71, 0x64, 0x48, 0x97, 0xa2, 0x0d, 0xf9, 0x4e, 0x38, 0x19, 0xef, 0x46, 0xa9, 0xde, 0xac, 0xd8,
    0xa8, 0xfa, 0x76, 0x3f, 0xe3, 0x9c, 0x34, 0x3f, 0xf9, 0xdc, 0xbb, 0xc7, 0xc7, 0x0b, 0x4f, 0x1d, 0x8a, 0x51, 0xe0, 0x4b, 0xcd, 0xb4, 0x59, 0x31,
    0xc8, 0x9f, 0x7e, 0xc9, 0xd9, 0x78, 0x73, 0x64, 0xea, 0xc5, 0xac, 0x83, 0x34, 0xd3, 0xeb, 0xc3, 0xc5, 0x81, 0xa0, 0xff, 0xfa, 0x13, 0x63, 0xeb,
    0x17, 0x0d, 0xdd, 0x51, 0xb7, 0xf0, 0xda, 0x49, 0xd3, 0x16, 0x55, 0x26, 0x29, 0xd4, 0x68, 0x9e, 0x2b, 0x16, 0xbe, 0x58, 0x7d, 0x47, 0xa1, 0xfc,
    0x8f, 0xf8, 0xb8, 0xd1, 0x7a, 0xd0, 0x31, 0xce, 0x45, 0xcb, 0x3a, 0x8f, 0x95, 0x16, 0x04, 0x28, 0xaf, 0xd7, 0xfb, 0xca, 0xbb, 0x4b, 0x40, 0x7e};
static const uint64_t scatter__primes[8] = {0xC2B2AE3Du,         0x9E3779B185EBCA87u, 0xC2B2AE3D27D4EB4Fu, 0x165667B19E3779F9u,
                                            0x85EBCA77C2B2AE63u, 0x85EBCA77u,         0x27D4EB2F165667C5u, 0x9E3779B1u};

static uint64_t scatter__key(size_t at) { return scatter__u64(scatter__secret + at); }

/* The two halves of a 128-bit product, xored. */
static uint64_t scatter__fold(uint64_t a, uint64_t b) {
  uint64_t a0 = a & 0xFFFFFFFFu, a1 = a >> 32, b0 = b & 0xFFFFFFFFu, b1 = b >> 32;
  uint64_t middle = (a0 * b0 >> 32) + (a1 * b0 & 0xFFFFFFFFu) + a0 * b1;
  return a * b ^ (a1 * b1 + (a1 * b0 >> 32) + (middle >> 32));
}

static uint64_t scatter__avalanche(uint64_t x) {
  x = (x ^ x >> 37) * 0x165667919E3779F9u;
  return x ^ x >> 32;
}

static uint64_t scatter__mix(const uint8_t *data, size_t key) {
  return scatter__fold(scatter__u64(data) ^ scatter__key(key), scatter__u64(data + 8) ^ scatter__key(key + 8));
}

static void scatter__stripe(uint64_t sums[8], const uint8_t *data, size_t key) {
  for (size_t i = 0; i < 8; i++) {
    uint64_t lane = scatter__u64(data + 8 * i), keyed = lane ^ scatter__key(key + 8 * i);
    sums[i ^ 1] += lane;
    sums[i] += (keyed & 0xFFFFFFFFu) * (keyed >> 32);
  }
}

static uint64_t scatter__hash_short(const uint8_t *data, size_t size) {
  uint64_t x;
  if (size > 8) {
    uint64_t low = scatter__key(24) ^ scatter__key(32) ^ scatter__u64(data), swapped = 0;
    uint64_t high = scatter__key(40) ^ scatter__key(48) ^ scatter__u64(data + size - 8);
    for (int i = 0; i < 64; i += 8) swapped = swapped << 8 | (low >> i & 255);
    return scatter__avalanche(size + swapped + high + scatter__fold(low, high));
  }
  if (size > 3) {
    x = scatter__key(8) ^ scatter__key(16) ^ (scatter__u32(data + size - 4) | (uint64_t)scatter__u32(data) << 32);
    x = (x ^ (x << 49 | x >> 15) ^ (x << 24 | x >> 40)) * 0x9FB21C651E98DF25u;
    x = (x ^ ((x >> 35) + size)) * 0x9FB21C651E98DF25u;
    return x ^ x >> 28;
  }
  x = scatter__key(56) ^ scatter__key(64);
  if (size) {
    x = data[size - 1] | size << 8 | (uint64_t)data[0] << 16 | (uint64_t)data[size / 2] << 24;
    x ^= scatter__u32(scatter__secret) ^ scatter__u32(scatter__secret + 4);
  }
  x = (x ^ x >> 33) * scatter__primes[2];
  x = (x ^ x >> 29) * scatter__primes[3];
  return x ^ x >> 32;
}

static uint64_t scatter__hash(const uint8_t *data, size_t size) {
  uint64_t sum = size * scatter__primes[1];
  if (size <= 16) return scatter__hash_short(data, size);
  if (size <= 128) {
    for (size_t i = 0; i <= (size - 1) / 32; i++) sum += scatter__mix(data + 16 * i, 32 * i) + scatter__mix(data + size - 16 * i - 16, 32 * i + 16);
  } else if (size <= 240) {
    for (size_t i = 0; i < 8; i++) sum += scatter__mix(data + 16 * i, 16 * i);
    sum = scatter__avalanche(sum) + scatter__mix(data + size - 16, 119);
    for (size_t i = 8; i < size / 16; i++) sum += scatter__mix(data + 16 * i, 16 * (i - 8) + 3);
  } else {
    uint64_t sums[8];
    memcpy(sums, scatter__primes, sizeof sums);
    for (size_t n = 0; n < (size - 1) / 64; n++) {
      scatter__stripe(sums, data + 64 * n, n % 16 * 8);
      if (n % 16 < 15) continue;
      for (size_t i = 0; i < 8; i++) sums[i] = (sums[i] ^ sums[i] >> 47 ^ scatter__key(128 + 8 * i)) * scatter__primes[7];
    }
    scatter__stripe(sums, data + size - 64, 121);
    for (size_t i = 0; i < 8; i += 2) sum += scatter__fold(sums[i] ^ scatter__key(11 + 8 * i), sums[i + 1] ^ scatter__key(19 + 8 * i));
  }
  return scatter__avalanche(sum);
}

/* Stops at the first byte that is no hex digit, so it never passes the end of a string. */
static int scatter__hex(const char *text, int digits, uint64_t *value) {
  *value = 0;
  for (int i = 0; i < digits; i++) {
    int c = text[i], digit = c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
    if (digit < 0) return 0;
    *value = *value << 4 | (uint64_t)digit;
  }
  return 1;
}

/* ---- Files ---- */

static void *scatter__malloc(void *user, size_t size) { return (void)user, malloc(size); }
static void scatter__free(void *user, void *memory) { (void)user, free(memory); }

static scatter_result scatter__fread(const scatter_options *options, const char *path, void **data, size_t *size) {
  scatter_result result = SCATTER_UNREADABLE;
#ifdef SCATTER_NO_STDIO
  (void)options, (void)path, (void)data, (void)size;
#else
  FILE *file = NULL;
#ifdef _MSC_VER
  fopen_s(&file, path, "rb");
#else
  file = fopen(path, "rb");
#endif
  if (!file) return result;
  /* A folder opens too, and claims to be huge, but gives no first byte. */
  long length = (getc(file) == EOF && ferror(file)) || fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  if (length >= 0 && !fseek(file, 0, SEEK_SET)) {
    *size = (size_t)length;
    *data = options->allocate(options->user, *size ? *size : 1);
    result = !*data ? SCATTER_NO_MEMORY : fread(*data, 1, *size, file) == *size ? SCATTER_OK : SCATTER_UNREADABLE;
    if (result) scatter__deallocate(options, *data);
  }
  fclose(file);
#endif
  return result;
}

/* Returns a file of the folder for the caller to deallocate, or NULL and no size. */
static uint8_t *scatter__fetch(scatter__job *job, const char *name, size_t *size) {
  const scatter_options *options = job->options;
  size_t room = strlen(job->folder) + strlen(name) + 2;
  void *data = NULL;
  job->file = name, *size = 0;
  char *path = (char *)scatter__allocate(job, 0, room, 1);
  if (!path) return NULL;
  snprintf(path, room, "%s%s%s", job->folder, *job->folder ? "/" : "", name);
  scatter_result result = options->read ? options->read(options->user, path, &data, size) : scatter__fread(options, path, &data, size);
  scatter__deallocate(options, path);
  if (!result && data) return (uint8_t *)data;
  if (result == SCATTER_LATER) scatter__fail(job, result, "it is still being read");
  if (result == SCATTER_NO_MEMORY) scatter__fail(job, result, "out of memory");
  if (!result) scatter__fail(job, SCATTER_DAMAGED, "it is empty");
  scatter__fail(job, SCATTER_UNREADABLE, "it is missing or cannot be read; the folder must hold all that `scatter build` wrote");
  *size = 0;
  return NULL;
}

/* Reports whether a name is STEM.HASH.EXTENSION, which cannot lead out of the folder. */
static int scatter__hash_in(const char *name, uint64_t *hash) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789-";
  size_t stem = strspn(name, letters);
  if (!stem || stem > 52 || name[stem] != '.' || !scatter__hex(name + stem + 1, 16, hash) || name[stem + 17] != '.') return 0;
  size_t extension = strspn(name + stem + 18, letters);
  return extension && extension <= 8 && !name[stem + 18 + extension];
}

/* scatter__fetch for a file that is named by its content. */
static uint8_t *scatter__load(scatter__job *job, const char *name, size_t *size) {
  uint64_t hash = 0;
  job->file = name, *size = 0;
  if (!name || !scatter__hash_in(name, &hash)) {
    scatter__fail(job, SCATTER_NOT_FOUND, "that is not the name of a build's file");
    return NULL;
  }
  uint8_t *data = scatter__fetch(job, name, size);
  if (!data || scatter__require(job, scatter__hash(data, *size) == hash, "it has changed since it was built")) return data;
  scatter__deallocate(job->options, data);
  *size = 0;
  return NULL;
}

/* ---- JSON ---- */

/* A value's members follow it in the array of tokens, each after its key if it has one. */
typedef struct scatter__token {
  const char *text; /* its first byte tells its type */
  uint32_t count;   /* of members; of bytes, for a string or a number */
  uint32_t span;    /* the tokens that it and its members take */
} scatter__token;
typedef const scatter__token *scatter__value; /* NULL if it is missing or null */

typedef struct scatter__parser {
  scatter__job *job;
  const char *at, *end;
  scatter__list tokens;
} scatter__parser;

/* Skips white space, and returns the byte after it, or 0 at the end. */
static char scatter__peek(scatter__parser *p) {
  while (p->at < p->end && (*p->at == ' ' || *p->at == '\n' || *p->at == '\r' || *p->at == '\t')) p->at++;
  return p->at < p->end ? *p->at : '\0';
}

static int scatter__skip(scatter__parser *p, char wanted) {
  if (scatter__peek(p) != wanted) return 0;
  p->at++;
  return 1;
}

static int scatter__parse_value(scatter__parser *p, int depth) {
  char first = scatter__peek(p);
  const char *start = p->at;
  size_t index = p->tokens.count, count = 0;
  if (depth > 32 || !first || !SCATTER__PUSH(p->job, &p->tokens, scatter__token)) return 0;
  if (first == '{' || first == '[') {
    for (p->at++; !scatter__skip(p, first == '{' ? '}' : ']'); count++) {
      if (count && !scatter__skip(p, ',')) return 0;
      if (first == '{' && !(scatter__peek(p) == '"' && scatter__parse_value(p, depth + 1) && scatter__skip(p, ':'))) return 0;
      if (!scatter__parse_value(p, depth + 1)) return 0;
    }
  } else if (first == '"') {
    for (p->at++; p->at < p->end && *p->at != '"'; p->at++) {
      if (*p->at == '\\' && ++p->at == p->end) return 0;
    }
    if (p->at == p->end) return 0;
    count = (size_t)(p->at++ - start) - 1;
  } else {
    while (p->at < p->end && ((*p->at >= '0' && *p->at <= '9') || (*p->at >= 'a' && *p->at <= 'z') || (*p->at && strchr("+-.E", *p->at)))) p->at++;
    if (!(count = (size_t)(p->at - start))) return 0;
  }
  scatter__token *token = (scatter__token *)p->tokens.items + index;
  token->text = start, token->count = (uint32_t)count, token->span = (uint32_t)(p->tokens.count - index);
  return 1;
}

/* Returns the tokens for the caller to deallocate. They point into the text. */
static scatter__token *scatter__parse(scatter__job *job, const uint8_t *text, size_t size) {
  if (job->result) return NULL;
  scatter__parser p = {job, (const char *)text, (const char *)text + size, {NULL, 0, 0}};
  if (size <= INT32_MAX && scatter__parse_value(&p, 0) && !scatter__peek(&p) && p.at == p.end) return (scatter__token *)p.tokens.items;
  scatter__fail(job, SCATTER_DAMAGED, "its JSON is broken at byte %lu", (unsigned long)(p.at - (const char *)text));
  scatter__deallocate(job->options, p.tokens.items);
  return NULL;
}

static int scatter__is(scatter__value v, const char *text) {
  return v && *v->text == '"' && v->count == strlen(text) && !memcmp(v->text + 1, text, v->count);
}

static scatter__value scatter__next(scatter__value v) { return v + v->span; }

static scatter__value scatter__get(scatter__value object, const char *key) {
  if (!object || *object->text != '{') return NULL;
  for (scatter__value k = object + 1; k < scatter__next(object); k = scatter__next(k + 1)) {
    if (scatter__is(k, key)) return *k[1].text == 'n' ? NULL : k + 1;
  }
  return NULL;
}

static int scatter__flag(scatter__value object, const char *key) {
  scatter__value v = scatter__get(object, key);
  return v && *v->text == 't';
}

/* Returns a member that begins with one of some bytes, or NULL if it is missing. */
static scatter__value scatter__typed(scatter__job *job, scatter__value object, const char *key, const char *firsts) {
  scatter__value v = scatter__get(object, key);
  if (v && !strchr(firsts, *v->text)) scatter__fail(job, SCATTER_DAMAGED, "`%s` has the wrong type", key);
  return job->result ? NULL : v;
}

/* strtod follows the locale only in its decimal point, so it is given the digits and an exponent with none. */
static int scatter__to_number(scatter__value v, double *number) {
  char plain[64];
  size_t i = *v->text == '-', length = i, count = v->count;
  int exponent = 0, shift = 0, point = 0, sign = 1;
  *number = 0, plain[0] = '-';
  if (count > 48 || i >= count || v->text[i] < '0' || v->text[i] > '9') return 0;
  for (; i < count && v->text[i] != 'e' && v->text[i] != 'E'; i++) {
    if (v->text[i] == '.' && !point++) continue;
    if (v->text[i] < '0' || v->text[i] > '9') return 0;
    plain[length++] = v->text[i], shift += point;
  }
  if (++i < count && (v->text[i] == '-' || v->text[i] == '+')) sign = v->text[i++] == '-' ? -1 : 1;
  for (; i < count; i++) {
    if (v->text[i] < '0' || v->text[i] > '9' || (exponent = exponent * 10 + v->text[i] - '0') > (sign < 0 ? 400 : 200)) return 0;
  }
  snprintf(plain + length, sizeof plain - length, "e%d", sign * exponent - shift);
  *number = strtod(plain, NULL);
  return 1;
}

/* A missing number is 0. `key` is for the message. */
static double scatter__within(scatter__job *job, scatter__value v, const char *key, double least, double most) {
  double number = 0;
  if ((!v || scatter__to_number(v, &number)) && number >= least && number <= most) return number;
  scatter__fail(job, SCATTER_DAMAGED, "`%s` is missing or out of range", key);
  return 0;
}

static double scatter__number(scatter__job *job, scatter__value object, const char *key, double least, double most) {
  return scatter__within(job, scatter__get(object, key), key, least, most);
}

static size_t scatter__count(scatter__job *job, scatter__value object, const char *key) {
  return (size_t)scatter__number(job, object, key, 0, INT32_MAX);
}

/* Leaves the numbers as they are if there is no array. */
static void scatter__to_numbers(scatter__job *job, scatter__value array, const char *key, double *numbers, size_t count) {
  if (!array) return;
  if (*array->text != '[' || array->count != count) scatter__fail(job, SCATTER_DAMAGED, "`%s` is not %d numbers", key, (int)count);
  for (size_t i = 0; i < count && !job->result; i++) numbers[i] = scatter__within(job, array + 1 + i, key, -2 * SCATTER__FAR, 2 * SCATTER__FAR);
}

static void scatter__numbers(scatter__job *job, scatter__value object, const char *key, double *numbers, size_t count) {
  scatter__to_numbers(job, scatter__get(object, key), key, numbers, count);
}

static char *scatter__put_utf8(char *out, uint64_t code) {
  int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  *out++ = (char)(more ? 0xFF80u >> more | code >> 6 * more : code);
  while (more--) *out++ = (char)(0x80 | (code >> 6 * more & 63));
  return out;
}

/* A missing text is "". The closing quote stops every look ahead, and no escape is shorter than what it stands for. */
static const char *scatter__to_text(scatter__job *job, scatter__value v) {
  if (!v || !scatter__require(job, *v->text == '"', "a text has the wrong type")) return "";
  char *text = SCATTER__NEW(job, char, v->count + 1u), *out = text;
  if (!text) return "";
  for (const char *in = v->text + 1, *end = in + v->count; in < end; in++) {
    uint64_t code, low;
    if (*in != '\\') {
      *out++ = *in;
    } else if (*++in == 'u' && scatter__hex(in + 1, 4, &code)) {
      in += 4;
      if (code >> 10 == 0x36 && in[1] == '\\' && in[2] == 'u' && scatter__hex(in + 3, 4, &low) && low >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF)), in += 6;
      }
      out = scatter__put_utf8(out, code);
    } else {
      *out++ = *in == 'n' ? '\n' : *in == 't' ? '\t' : *in == 'r' ? '\r' : *in == 'b' ? '\b' : *in == 'f' ? '\f' : *in;
    }
  }
  return text;
}

static const char *scatter__text(scatter__job *job, scatter__value object, const char *key) {
  return scatter__to_text(job, scatter__typed(job, object, key, "\""));
}

static size_t scatter__length(scatter__job *job, scatter__value object, const char *key) {
  scatter__value array = scatter__typed(job, object, key, "[");
  return array ? array->count : 0;
}

/* Runs a statement with `v` as each member of an object's array and `i` as its index, until the job fails. */
#define SCATTER__EACH(job, i, v, object, key)                                                                                       \
  for (scatter__value v##_all = scatter__typed(job, object, key, "["), v = v##_all ? v##_all + 1 : NULL; v##_all; v##_all = NULL) \
    for (size_t i = 0; i < v##_all->count && !(job)->result; i++, v = scatter__next(v))

/* ---- What a build keeps ---- */

typedef struct scatter__plant {
  float position[3], scale, stretch;
  int16_t rotation[4];
  uint16_t kind;
  uint8_t color[3], shade, seed, automatic, hidden, tint[3], shades[4];
} scatter__plant;

/* A kind's low mesh. Only the first 24 bytes of its vertices are set. */
typedef struct scatter__low {
  scatter_vertex *vertices;
  uint16_t *indices;
  size_t vertex_count, index_count, solid_count;
} scatter__low;

typedef struct scatter__label {
  uint64_t id;
  const char *text;
} scatter__label;

typedef struct scatter__patch {
  scatter_patch shown;
  struct scatter__tile *tile;
  size_t first, count; /* its plants, in the tile */
  double distance;     /* from the last camera that drew it */
} scatter__patch;

/* What a loaded tile holds. */
typedef struct scatter__content {
  scatter__pool pool;
  double offset[3];
  scatter__low *lows;
  scatter__label *labels; /* by id */
  scatter__patch *patches;
  scatter__plant *plants;
  uint64_t *ids; /* of the plants: apart from them, so that a search is quick */
  size_t label_count, patch_count, plant_count;
} scatter__content;

/* A tile's far forest. */
typedef struct scatter__far {
  const char *file;
  uint8_t *data; /* the whole file, or NULL until it is loaded */
  size_t count;
  double min[3], max[3], spread;
  int failed;
} scatter__far;

enum { SCATTER__RETRY_CALLS = 300, SCATTER__HELD_CALLS = 30 };
enum { SCATTER__PATCHES, SCATTER__TINTS, SCATTER__SHADES, SCATTER__READY };

/* One layer of one region, which the manifest calls a part. */
typedef struct scatter__tile {
  scatter_layer *layer;
  const char *files[SCATTER__READY];
  double area[4]; /* in the world */
  int stage;      /* which file is to be read next */
  int failed;     /* the calls of scatter_stream until it is tried again */
  int awaited;    /* scatter_find has had to wait for it */
  int held;       /* the calls of scatter_stream until it may be dropped */
  scatter__content content;
  scatter__far distant;
} scatter__tile;

typedef struct scatter__box {
  double min[3], max[3];
} scatter__box;

typedef struct scatter__kind {
  scatter__box bounds;      /* of its high mesh and its colliders */
  scatter__list *instances; /* for each of its lods */
} scatter__kind;

typedef struct scatter__layer {
  scatter__kind *kinds;
  scatter__tile *tiles;
  size_t tile_count;
  double overhang; /* how far its things' boxes are looked for past a tile's area */
  int collides;
} scatter__layer;

typedef struct scatter__build {
  scatter_build shown;
  scatter_options options;
  const char *folder;
  scatter__pool pool;
  scatter__layer *layers;
  scatter__box *object_bounds;
  scatter__list files;                    /* every name in the manifest */
  scatter__list hidden;                   /* ids, rising */
  scatter__list patches, batches, runs, things; /* the last answers */
  float linear[256];                      /* the light that an sRGB byte stands for */
  int has_waited;                         /* the reader has made a query wait */
  scatter__crc_tables crc;
} scatter__build;

static scatter__job scatter__begin(const scatter__build *b, scatter__pool *pool, scatter_error *error) {
  scatter__job job = {&b->options, b->folder, NULL, pool, error, SCATTER_OK};
  return job;
}

static double scatter__min(double a, double b) { return a < b ? a : b; }
static double scatter__max(double a, double b) { return a > b ? a : b; }
static double scatter__clamp(double v, double low, double high) { return scatter__min(scatter__max(v, low), high); }
static double scatter__norm(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }

static void scatter__include(scatter__box *box, int axis, double low, double high) {
  box->min[axis] = scatter__min(box->min[axis], low), box->max[axis] = scatter__max(box->max[axis], high);
}

static double scatter__to_box(const double p[3], const double min[3], const double max[3]) {
  return scatter__norm(p[0] - scatter__clamp(p[0], min[0], max[0]), p[1] - scatter__clamp(p[1], min[1], max[1]),
                       p[2] - scatter__clamp(p[2], min[2], max[2]));
}

static double scatter__to_area(const double p[3], const double area[4]) {
  return scatter__norm(p[0] - scatter__clamp(p[0], area[0], area[2]), 0, p[2] - scatter__clamp(p[2], area[1], area[3]));
}

static int scatter__unit_quaternion(double q[4]) {
  double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  for (int i = 0; i < 4 && length > 0; i++) q[i] /= length;
  return length > 0;
}

/* The rows of a quaternion's rotation. */
static void scatter__rotation(const double q[4], double m[3][3]) {
  double x = q[0], y = q[1], z = q[2], w = q[3];
  m[0][0] = 1 - 2 * (y * y + z * z), m[0][1] = 2 * (x * y - w * z), m[0][2] = 2 * (x * z + w * y);
  m[1][0] = 2 * (x * y + w * z), m[1][1] = 1 - 2 * (x * x + z * z), m[1][2] = 2 * (y * z - w * x);
  m[2][0] = 2 * (x * z - w * y), m[2][1] = 2 * (y * z + w * x), m[2][2] = 1 - 2 * (x * x + y * y);
}

/* ---- The manifest ---- */

static const char *scatter__to_file(scatter__job *job, scatter__build *b, scatter__value v) {
  uint64_t hash;
  if (!v) return NULL;
  const char *name = scatter__to_text(job, v), **listed = SCATTER__PUSH(job, &b->files, const char *);
  if (listed) *listed = name;
  return scatter__require(job, scatter__hash_in(name, &hash), "it names a file that no build has") ? name : NULL;
}

static const char *scatter__file(scatter__job *job, scatter__build *b, scatter__value object, const char *key) {
  return scatter__to_file(job, b, scatter__get(object, key));
}

static const char *scatter__mesh_file(scatter__job *job, scatter__build *b, scatter__value object, const char *key) {
  const char *name = scatter__file(job, b, object, key);
  scatter__require(job, name != NULL, "a mesh is missing");
  return name;
}

static const char **scatter__files(scatter__job *job, scatter__build *b, scatter__value object, const char *key, size_t *count) {
  const char **names = SCATTER__NEW(job, const char *, *count = scatter__length(job, object, key));
  SCATTER__EACH(job, i, v, object, key) names[i] = scatter__to_file(job, b, v);
  return names;
}

static scatter_grid scatter__grid(scatter__job *job, scatter__build *b, scatter__value object, const char *key) {
  scatter__value v = scatter__get(object, key);
  scatter_grid grid = {scatter__file(job, b, v, "file"), scatter__count(job, v, "columns"), scatter__count(job, v, "rows")};
  return grid;
}

static void scatter__color(scatter__job *job, scatter__value object, const char *key, uint8_t color[3]) {
  double values[3] = {0, 0, 0};
  scatter__numbers(job, object, key, values, 3);
  for (int i = 0; i < 3; i++) color[i] = (uint8_t)scatter__clamp(values[i], 0, 255);
}

/* Reads an array of [x, y, z]. */
static void scatter__read_hull(scatter__job *job, scatter__value array, scatter_collider *hull) {
  if (!scatter__require(job, array && *array->text == '[' && array->count, "a hull has no corners")) return;
  float *points = SCATTER__NEW(job, float, 3 * (hull->point_count = array->count));
  hull->shape = SCATTER_HULL, hull->points = points;
  scatter__value v = array + 1;
  for (size_t i = 0; i < hull->point_count && !job->result; i++, v = scatter__next(v)) {
    double point[3] = {0, 0, 0};
    scatter__to_numbers(job, v, "points", point, 3);
    for (size_t a = 0; a < 3; a++) points[3 * i + a] = (float)point[a];
  }
}

/* A collider of a type that a later scatter adds is left out. Those that small plants lack go last. */
static void scatter__read_colliders(scatter__job *job, scatter__build *b, scatter__value from, scatter_kind *kind, scatter__box *bounds) {
  scatter_collider *colliders = SCATTER__NEW(job, scatter_collider, scatter__length(job, from, "colliders"));
  kind->colliders = colliders;
  SCATTER__EACH(job, i, v, from, "colliders") {
    scatter_collider *c = &colliders[kind->collider_count];
    scatter__value type = scatter__get(v, "type");
    if (scatter__is(type, "capsule")) {
      c->shape = SCATTER_CAPSULE;
      scatter__numbers(job, v, "at", c->at, 3);
      c->radius = scatter__number(job, v, "radius", 0, SCATTER__FAR), c->height = scatter__number(job, v, "height", 0, SCATTER__FAR);
      for (int a = 0; a < 3; a++) {
        double reach = a == 1 ? c->height / 2 : c->radius;
        scatter__include(bounds, a, c->at[a] - reach, c->at[a] + reach);
      }
    } else if (scatter__is(type, "hull")) {
      scatter__read_hull(job, scatter__get(v, "points"), c);
      for (size_t n = 0; !job->result && n < 3 * c->point_count; n++) scatter__include(bounds, (int)(n % 3), c->points[n], c->points[n]);
    } else if (scatter__is(type, "mesh")) {
      c->shape = SCATTER_MESH, c->mesh = scatter__mesh_file(job, b, v, "mesh");
    } else {
      continue;
    }
    c->soft_below = scatter__number(job, v, "soft_below", 0, 1e300);
    for (kind->collider_count++; c > colliders && c[-1].soft_below > c->soft_below; c--) {
      scatter_collider softer = c[-1];
      c[-1] = *c, *c = softer;
    }
  }
}

static const scatter_property *scatter__properties(scatter__job *job, scatter__value from, const char *name, size_t *count) {
  scatter__value all = scatter__typed(job, from, name, "{"), key = all ? all + 1 : NULL;
  scatter_property *properties = SCATTER__NEW(job, scatter_property, *count = all ? all->count : 0);
  for (size_t i = 0; i < *count && !job->result; i++, key = scatter__next(key + 1)) {
    properties[i].name = scatter__to_text(job, key), properties[i].value = scatter__to_text(job, key + 1);
  }
  return properties;
}

/* Reads what plants and objects both have. `mesh` is the key of the high mesh, which is drawn out to `to` if it has no lods. */
static void scatter__read_kind(scatter__job *job, scatter__build *b, scatter__value from, const char *mesh, double to, scatter_kind *kind,
                               scatter__box *bounds) {
  kind->name = scatter__text(job, from, "name"), kind->variant = scatter__text(job, from, "variant");
  kind->asset = scatter__text(job, from, "asset"), kind->pieces = scatter__file(job, b, from, "pieces");
  kind->properties = scatter__properties(job, from, "properties", &kind->property_count);
  kind->bend = scatter__number(job, scatter__get(from, "wind"), "bend", 0, 1e3);
  kind->flutter = scatter__number(job, scatter__get(from, "wind"), "flutter", 0, 1e3);
  scatter__numbers(job, from, "min", kind->min, 3), scatter__numbers(job, from, "max", kind->max, 3);
  memcpy(bounds->min, kind->min, sizeof kind->min), memcpy(bounds->max, kind->max, sizeof kind->max);
  scatter__read_colliders(job, b, from, kind, bounds);
  scatter__file(job, b, from, "low");
  kind->lods = SCATTER__NEW(job, scatter_lod, kind->lod_count = 1 + scatter__length(job, from, "lods"));
  if (!kind->lods) return;
  kind->lods[0].mesh = scatter__mesh_file(job, b, from, mesh);
  SCATTER__EACH(job, i, v, from, "lods") {
    kind->lods[i + 1].mesh = scatter__mesh_file(job, b, v, "mesh");
    kind->lods[i].to = kind->lods[i + 1].from = scatter__number(job, v, "from", kind->lods[i].from, SCATTER__FAR);
  }
  kind->lods[kind->lod_count - 1].to = to;
}

static void scatter__read_forest(scatter__job *job, scatter__build *b, scatter__value from, scatter_forest *forest) {
  size_t normals;
  forest->impostors = scatter__files(job, b, from, "impostors", &forest->level_count);
  forest->normals = scatter__files(job, b, from, "normals", &normals);
  forest->impostors_dds = scatter__file(job, b, from, "impostors_dds"), forest->normals_dds = scatter__file(job, b, from, "normals_dds");
  forest->columns = scatter__count(job, from, "columns"), forest->rows = scatter__count(job, from, "rows");
  forest->side = scatter__count(job, from, "side"), forest->detail = scatter__number(job, from, "detail", from ? 1e-9 : 0, 1e300);
  scatter__require(job, normals == forest->level_count, "a far forest's atlases do not match");
}

static void scatter__read_layer(scatter__job *job, scatter__build *b, scatter__value from, scatter_layer *layer, scatter__layer *own) {
  scatter__value like = scatter__get(from, "like");
  scatter_grid map = scatter__grid(job, b, from, "map");
  if (!like && map.file) b->shown.map = map;
  layer->name = scatter__text(job, from, "name");
  layer->grass = scatter__is(like ? like : scatter__get(from, "name"), "undergrowth");
  layer->split_alpha = scatter__flag(from, "split_alpha");
  layer->view_distance = scatter__number(job, from, "view_distance", 1e-9, SCATTER__FAR);
  layer->close_distance = scatter__number(job, from, "close_distance", 0, SCATTER__FAR);
  layer->far_distance = scatter__number(job, from, "far_distance", 0, SCATTER__FAR);
  layer->fade_range = scatter__number(job, from, "fade_range", 0, 1), layer->ground_blend = scatter__number(job, from, "ground_blend", 0, 1);
  layer->atlas = scatter__files(job, b, from, "atlas", &layer->atlas_count), layer->atlas_dds = scatter__file(job, b, from, "atlas_dds");
  scatter__read_forest(job, b, scatter__get(from, "far"), &layer->forest);
  scatter__file(job, b, from, "shapes");
  layer->kind_count = scatter__length(job, from, "kinds");
  layer->kinds = SCATTER__NEW(job, scatter_kind, layer->kind_count), own->kinds = SCATTER__NEW(job, scatter__kind, layer->kind_count);
  SCATTER__EACH(job, i, v, from, "kinds") {
    scatter__box *bounds = &own->kinds[i].bounds;
    scatter__read_kind(job, b, v, "high", layer->close_distance, &layer->kinds[i], bounds);
    own->kinds[i].instances = SCATTER__NEW(job, scatter__list, layer->kinds[i].lod_count);
    own->collides |= layer->kinds[i].collider_count > 0;
    own->overhang = scatter__max(own->overhang, scatter__norm(bounds->max[0] - bounds->min[0], 0, bounds->max[2] - bounds->min[2]));
  }
}

/* An object's id comes from its name and its place, so that it outlives a new build. */
static uint64_t scatter__object_id(const char *name, const double at[3]) {
  uint64_t id = scatter__hash((const uint8_t *)name, strlen(name));
  for (int a = 0; a < 3; a += 2) id = scatter__avalanche(id + (uint64_t)(int64_t)floor(at[a] * 1000 + 0.5));
  return id;
}

typedef struct scatter__numbered {
  uint64_t id;
  size_t index;
} scatter__numbered;

static int scatter__by_id_and_index(const void *a, const void *b) {
  const scatter__numbered *p = (const scatter__numbered *)a, *q = (const scatter__numbered *)b;
  return p->id != q->id ? (p->id < q->id ? -1 : 1) : (p->index > q->index) - (p->index < q->index);
}

/* Stacked objects have one name and place, so all but the first also count those before them. */
static void scatter__tell_objects_apart(scatter__job *job, scatter_thing *objects, size_t count) {
  scatter__numbered *order = SCATTER__NEW(job, scatter__numbered, count);
  if (job->result || !count) return;
  for (size_t i = 0; i < count; i++) order[i].id = objects[i].id, order[i].index = i;
  qsort(order, count, sizeof *order, scatter__by_id_and_index);
  for (size_t i = 1, before = 0; i < count; i++) {
    before = order[i].id == order[i - 1].id ? before + 1 : 0;
    if (before) objects[order[i].index].id = scatter__avalanche(order[i].id + before);
  }
}

static void scatter__read_objects(scatter__job *job, scatter__build *b, scatter__value root) {
  size_t count = b->shown.object_count = scatter__length(job, root, "objects");
  scatter_kind *kinds = SCATTER__NEW(job, scatter_kind, count);
  b->shown.objects = SCATTER__NEW(job, scatter_thing, count), b->object_bounds = SCATTER__NEW(job, scatter__box, count);
  SCATTER__EACH(job, i, v, root, "objects") {
    scatter_thing *object = &b->shown.objects[i];
    scatter__read_kind(job, b, v, "mesh", SCATTER__FAR, object->kind = &kinds[i], &b->object_bounds[i]);
    scatter__numbers(job, v, "at", object->position, 3), scatter__numbers(job, v, "rotation", object->rotation, 4);
    scatter__require(job, scatter__unit_quaternion(object->rotation), "an object has no rotation");
    object->scale[0] = object->scale[1] = object->scale[2] = scatter__number(job, v, "scale", 0, SCATTER__FAR);
    object->id = scatter__object_id(kinds[i].name, object->position), object->label = "", object->collider_count = kinds[i].collider_count;
    object->position[0] += b->shown.origin[0], object->position[2] += b->shown.origin[1];
  }
  scatter__tell_objects_apart(job, b->shown.objects, count);
}

static void scatter__read_regions(scatter__job *job, scatter__build *b, scatter__value root) {
  size_t count = b->shown.region_count = scatter__length(job, root, "regions");
  scatter_region *regions = SCATTER__NEW(job, scatter_region, count);
  b->shown.regions = regions;
  SCATTER__EACH(job, r, v, root, "regions") {
    scatter__require(job, scatter__length(job, v, "parts") == b->shown.layer_count, "a region does not match the layers");
  }
  for (size_t l = 0; l < b->shown.layer_count && !job->result; l++) b->layers[l].tiles = SCATTER__NEW(job, scatter__tile, count);
  SCATTER__EACH(job, r, v, root, "regions") {
    double texels[4] = {0, 0, 0, 0};
    scatter__numbers(job, v, "texels", texels, 4);
    for (int i = 0; i < 4; i++) regions[r].texels[i] = (size_t)scatter__clamp(texels[i], i < 2 ? 0 : scatter__max(texels[i - 2], 0), INT32_MAX);
    regions[r].shadow = scatter__file(job, b, v, "shadow");
    SCATTER__EACH(job, l, part, v, "parts") {
      scatter__tile *tile = &b->layers[l].tiles[b->layers[l].tile_count];
      if (!(tile->files[SCATTER__PATCHES] = scatter__file(job, b, part, "file"))) continue;
      b->layers[l].tile_count++;
      tile->layer = &b->shown.layers[l];
      scatter__require(job, tile->layer->atlas_count > 0, "a layer has plants and no atlas");
      tile->files[SCATTER__TINTS] = scatter__file(job, b, part, "tints"), tile->files[SCATTER__SHADES] = scatter__file(job, b, part, "shades");
      if (tile->layer->forest.level_count) tile->distant.file = scatter__file(job, b, part, "far");
      scatter__numbers(job, part, "area", tile->area, 4);
      for (int i = 0; i < 4; i++) tile->area[i] += b->shown.origin[i % 2];
    }
  }
}

static void scatter__read_manifest(scatter__job *job, scatter__build *b, scatter__value root) {
  scatter_build *s = &b->shown;
  scatter__value sun = scatter__get(root, "sun"), wind = scatter__get(root, "wind"), ground = scatter__get(root, "ground");
  scatter__require(job, scatter__is(scatter__get(root, "format"), "scatter-build"), "it was not written by scatter");
  double version = scatter__number(job, root, "version", 1, INT32_MAX);
  if (version > 1) scatter__fail(job, SCATTER_NEWER, "it is of version %ld", (long)version);
  if (scatter__get(root, "shard")) scatter__fail(job, SCATTER_UNREADABLE, "it is only a shard; join the shards with `scatter merge`");
  s->name = scatter__text(job, root, "name"), s->mirrored = scatter__flag(root, "mirrored");
  scatter__numbers(job, root, "size", s->size, 2), scatter__numbers(job, root, "origin", s->origin, 2);
  scatter__numbers(job, sun, "direction", s->sun, 3), scatter__color(job, sun, "shadow", s->sun_shadow);
  s->shadow_texel = scatter__number(job, sun, "texel", 1e-9, SCATTER__FAR);
  double strength = scatter__number(job, wind, "strength", 0, 1e3);
  scatter__numbers(job, wind, "direction", s->wind, 2);
  s->wind[0] *= strength, s->wind[1] *= strength;
  s->heights = scatter__grid(job, b, ground, "heights"), s->colors = scatter__grid(job, b, ground, "colors");
  s->map = scatter__grid(job, b, ground, "map"), s->wraps = scatter__flag(ground, "wraps");
  s->has_water = scatter__get(ground, "water_level") != NULL;
  s->water_level = scatter__number(job, ground, "water_level", -SCATTER__FAR, SCATTER__FAR);
  SCATTER__EACH(job, i, v, root, "materials") scatter__color(job, v, "color", s->material_colors[i % 16]);
  SCATTER__EACH(job, i, v, root, "fields") scatter__grid(job, b, v, "map");
  SCATTER__EACH(job, i, v, root, "textures") scatter__file(job, b, v, "file");
  size_t layers = scatter__length(job, root, "layers");
  s->layers = SCATTER__NEW(job, scatter_layer, layers), b->layers = SCATTER__NEW(job, scatter__layer, layers);
  SCATTER__EACH(job, i, v, root, "layers") scatter__read_layer(job, b, v, &s->layers[i], &b->layers[i]);
  s->layer_count = layers;
  scatter__read_objects(job, b, root);
  scatter__read_regions(job, b, root);
}

/* Checks the hash in the manifest's last lines. Git on Windows may have changed its line ends, so it first changes them back. */
static void scatter__check_manifest(scatter__job *job, uint8_t *text, size_t *size) {
  static const char before[] = "  \"checksum\": \"", after[] = "\"\n}\n";
  const size_t digits = sizeof before - 1, tail = digits + 16 + sizeof after - 1;
  size_t kept = 0;
  uint64_t hash = 0;
  for (size_t i = 0; i < *size; i++) {
    if (text[i] != '\r' || i + 1 == *size || text[i + 1] != '\n') text[kept++] = text[i];
  }
  const char *last = kept >= tail ? (const char *)text + kept - tail : NULL;
  int marked = last && !memcmp(last, before, digits) && scatter__hex(last + digits, 16, &hash) && !memcmp(last + digits + 16, after, sizeof after - 1);
  scatter__require(job, marked, "it is cut short, or was not written by scatter");
  scatter__require(job, marked && hash == scatter__hash(text, kept - tail), "it fails its checksum");
  *size = kept;
}

static void scatter__discard(scatter__build *b) {
  scatter_options options = b->options;
  scatter__pool pool = b->pool; /* it holds b too */
  scatter__list *lists[] = {&b->files, &b->hidden, &b->patches, &b->batches, &b->runs, &b->things};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) scatter__deallocate(&options, lists[i]->items);
  scatter__drain(&options, &pool);
}

SCATTER_API scatter_result scatter_open(const char *folder, const scatter_options *options, scatter_build **build, scatter_error *error) {
  scatter_options chosen = {NULL, NULL, NULL, NULL, NULL};
  if (options) chosen = *options;
  if (!chosen.allocate || !chosen.deallocate) chosen.allocate = scatter__malloc, chosen.deallocate = scatter__free;
  scatter__pool pool = {NULL};
  scatter__job job = {&chosen, folder, NULL, &pool, error, SCATTER_OK};
  scatter__build *b = SCATTER__NEW(&job, scatter__build, 1);
  *build = NULL;
  if (!b) return job.result;
  b->options = chosen, b->folder = scatter__copy_text(&job, folder, strlen(folder));
  scatter__crc_prepare(&b->crc);
  for (int i = 0; i < 256; i++) b->linear[i] = (float)(i <= 10 ? i / 255.0 / 12.92 : pow((i / 255.0 + 0.055) / 1.055, 2.4));
  size_t size;
  uint8_t *text = scatter__fetch(&job, "manifest.json", &size);
  scatter__check_manifest(&job, text, &size);
  scatter__token *root = scatter__parse(&job, text, size);
  if (root) scatter__read_manifest(&job, b, root);
  scatter__deallocate(&chosen, root), scatter__deallocate(&chosen, text);
  b->pool = pool;
  if (job.result) {
    scatter__discard(b);
  } else {
    *build = &b->shown;
  }
  return job.result;
}

/* ---- Patch files: docs/patch-format.md ---- */

/* Walks bytes that are padded to four. */
typedef struct scatter__cursor {
  const uint8_t *at;
  uint64_t left;
} scatter__cursor;

/* Returns NULL if there are too few. */
static const uint8_t *scatter__take(scatter__job *job, scatter__cursor *c, uint64_t size) {
  uint64_t padded = (size + 3) / 4 * 4;
  if (!scatter__require(job, padded <= c->left, "its counts do not match its size")) return NULL;
  c->at += padded, c->left -= padded;
  return c->at - padded;
}

static int8_t scatter__i8(int byte) { return (int8_t)(((byte & 255) ^ 128) - 128); }

static void scatter__read_low(scatter__job *job, scatter__cursor *c, scatter__low *low) {
  const uint8_t *head = scatter__take(job, c, 16);
  if (!head) return;
  low->vertex_count = scatter__u32(head + 4), low->index_count = scatter__u32(head + 8), low->solid_count = scatter__u32(head + 12);
  scatter__take(job, c, scatter__u32(head));
  const uint8_t *in = scatter__take(job, c, 24 * (uint64_t)low->vertex_count), *indices = scatter__take(job, c, 2 * (uint64_t)low->index_count);
  scatter__require(job, low->index_count % 3 == 0 && low->solid_count % 3 == 0 && low->solid_count <= low->index_count, "a shape has a broken triangle");
  low->vertices = SCATTER__NEW(job, scatter_vertex, low->vertex_count), low->indices = SCATTER__NEW(job, uint16_t, low->index_count);
  for (size_t i = 0; i < low->vertex_count && !job->result; i++, in += 24) {
    scatter_vertex *v = &low->vertices[i];
    for (int a = 0; a < 3; a++) v->position[a] = scatter__f32(job, in + 4 * a), v->normal[a] = scatter__i8(in[12 + a]);
    v->uv[0] = scatter__u16(in + 16), v->uv[1] = scatter__u16(in + 18);
    memcpy(v->tint, in + 20, 4);
  }
  for (size_t i = 0; i < low->index_count && !job->result; i++) {
    scatter__require(job, (low->indices[i] = scatter__u16(indices + 2 * i)) < low->vertex_count, "a shape has a broken triangle");
  }
}

/* Orders anything that begins with an id. */
static int scatter__by_id(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

static void scatter__read_labels(scatter__job *job, scatter__cursor *c, scatter__content *content, size_t count) {
  scatter__require(job, count <= c->left / 12, "its counts do not match its size");
  content->labels = SCATTER__NEW(job, scatter__label, count);
  for (size_t i = 0; i < count && !job->result; i++) {
    const uint8_t *head = scatter__take(job, c, 12), *text = head ? scatter__take(job, c, scatter__u32(head + 8)) : NULL;
    if (text) content->labels[i].id = scatter__u64(head), content->labels[i].text = scatter__copy_text(job, text, scatter__u32(head + 8));
  }
  if (!job->result) qsort(content->labels, content->label_count = count, sizeof *content->labels, scatter__by_id);
}

static void scatter__read_plant(scatter__job *job, const uint8_t *in, size_t kinds, scatter__plant *plant) {
  for (int a = 0; a < 3; a++) plant->position[a] = scatter__f32(job, in + 8 + 4 * a);
  plant->scale = scatter__f32(job, in + 24), plant->stretch = scatter__f32(job, in + 28);
  for (int i = 0; i < 4; i++) plant->rotation[i] = (int16_t)((scatter__u16(in + 32 + 2 * i) ^ 32768) - 32768);
  memcpy(plant->color, in + 40, 3), memset(plant->tint, 255, 3), memset(plant->shades, plant->shade = in[43], 4);
  plant->kind = scatter__u16(in + 44), plant->automatic = !in[46], plant->seed = in[47];
  scatter__require(job, plant->kind < kinds && scatter__u64(in + 32) && plant->scale >= 0 && plant->stretch > 1e-9f,
                   "a plant has no shape, size or rotation");
}

/* Counts what the patch draws. */
static void scatter__recount(scatter__job *job, scatter__patch *patch) {
  const scatter__content *content = &patch->tile->content;
  uint64_t vertices = 0, indices = 0, solid = 0;
  for (const scatter__plant *plant = content->plants + patch->first, *end = plant + patch->count; plant < end; plant++) {
    const scatter__low *low = &content->lows[plant->kind];
    if (!plant->hidden) vertices += low->vertex_count, indices += low->index_count, solid += low->solid_count;
  }
  scatter__require(job, vertices <= 65535 && indices <= 1 << 24, "a patch is too large");
  patch->shown.vertex_count = (size_t)vertices, patch->shown.index_count = (size_t)indices, patch->shown.solid_count = (size_t)solid;
}

static double scatter__height(const scatter_kind *kind, const scatter__plant *plant) { return scatter__max((float)kind->max[1] * plant->scale, 1e-6); }

/* How far the wind can move any point of a plant. */
static double scatter__sway_reach(const scatter_build *build, const scatter_kind *kind, const scatter__plant *plant) {
  return scatter__norm(build->wind[0], 0, build->wind[1]) * (0.11 * kind->bend * scatter__height(kind, plant) + 0.25 * kind->flutter);
}

static void scatter__read_patch(scatter__job *job, const scatter__build *b, const uint8_t *entry, const uint8_t *plants, scatter__patch *patch) {
  scatter__content *content = &patch->tile->content;
  scatter_patch *shown = &patch->shown;
  double sway = 0;
  scatter__require(job, scatter__crc(&b->crc, plants, 48 * patch->count) == scatter__u32(entry + 60), "a patch's list of plants fails its checksum");
  for (size_t i = 0; i < patch->count && !job->result; i++) {
    scatter__plant *plant = &content->plants[patch->first + i];
    content->ids[patch->first + i] = scatter__u64(plants + 48 * i);
    scatter__read_plant(job, plants + 48 * i, shown->layer->kind_count, plant);
    if (!job->result) sway = scatter__max(sway, scatter__sway_reach(&b->shown, &shown->layer->kinds[plant->kind], plant));
  }
  if (job->result) return;
  scatter__recount(job, patch);
  scatter__require(job, shown->vertex_count == scatter__u32(entry + 24) && shown->index_count == scatter__u32(entry + 28) &&
                            shown->solid_count == scatter__u32(entry + 32), "a patch's plants do not match its counts");
  for (int a = 0; a < 3; a++) {
    shown->offset[a] = content->offset[a];
    shown->min[a] = content->offset[a] + scatter__f32(job, entry + 36 + 4 * a) - sway;
    shown->max[a] = content->offset[a] + scatter__f32(job, entry + 48 + 4 * a) + sway;
  }
}

/* A file's merged buffers are passed over, and summed only if `thorough`. Merging gives the same bytes, and tints, shades, wind and
   hiding would have to rewrite them anyway. So a loaded tree takes the memory of one plant, not of its vertices. */
static void scatter__read_patches(scatter__job *job, const scatter__build *b, scatter__tile *tile, const uint8_t *data, size_t size, int thorough) {
  scatter__content *content = &tile->content;
  if (!scatter__require(job, size >= 72 && !memcmp(data, "SCATPTCH", 8), "it is not a patch file")) return;
  scatter__require(job, scatter__crc(&b->crc, data, 68) == scatter__u32(data + 68), "its header fails its checksum");
  uint32_t merged = scatter__u32(data + 12), patches = scatter__u32(data + 24), directory_size = scatter__u32(data + 36);
  if (scatter__u32(data + 8) != 1 || merged > 1) scatter__fail(job, SCATTER_NEWER, "it is a patch file of another version");
  scatter__require(job, scatter__u64(data + 16) == size && directory_size % 4 == 0, "its header gives another size");
  scatter__require(job, scatter__u32(data + 28) == tile->layer->kind_count, "its shapes do not match the manifest");
  for (int a = 0; a < 3; a++) content->offset[a] = scatter__f64(job, data + 40 + 8 * a);
  content->offset[0] += b->shown.origin[0], content->offset[2] += b->shown.origin[1];

  scatter__cursor body = {data + 72, size - 72}, directory = {scatter__take(job, &body, directory_size), directory_size};
  if (job->result) return;
  scatter__require(job, scatter__crc(&b->crc, directory.at, directory_size) == scatter__u32(data + 64), "its index fails its checksum");
  const uint8_t *index = scatter__take(job, &directory, 72 * (uint64_t)patches);
  content->lows = SCATTER__NEW(job, scatter__low, tile->layer->kind_count);
  for (size_t i = 0; i < tile->layer->kind_count && !job->result; i++) scatter__read_low(job, &directory, &content->lows[i]);
  scatter__read_labels(job, &directory, content, scatter__u32(data + 32));
  uint64_t plants = 0;
  for (size_t i = 0; i < patches && !job->result; i++) plants += scatter__u32(index + 72 * i + 20);
  scatter__require(job, !directory.left && plants <= body.left / 48, "its counts do not match its size");

  content->patches = SCATTER__NEW(job, scatter__patch, patches);
  content->plants = SCATTER__NEW(job, scatter__plant, (size_t)plants), content->ids = SCATTER__NEW(job, uint64_t, (size_t)plants);
  while (content->patch_count < patches && !job->result) {
    const uint8_t *entry = index + 72 * content->patch_count;
    scatter__patch *patch = &content->patches[content->patch_count++];
    patch->shown.layer = tile->layer, patch->tile = tile, patch->first = content->plant_count, patch->count = scatter__u32(entry + 20);
    content->plant_count += patch->count;
    scatter__require(job, scatter__u64(entry) == size - body.left, "a patch is out of place");
    const uint8_t *list = scatter__take(job, &body, 48 * (uint64_t)patch->count);
    if (list) scatter__read_patch(job, b, entry, list, patch);
    const uint8_t *buffers = scatter__take(job, &body, merged ? 40 * (uint64_t)patch->shown.vertex_count + 2 * patch->shown.index_count : 0);
    if (!buffers || !thorough) continue;
    scatter__require(job, scatter__crc(&b->crc, buffers, (size_t)(body.at - buffers)) == scatter__u32(entry + 64), "a patch's buffer fails its checksum");
  }
  scatter__require(job, !body.left, "its patches do not fill it");
}

/* ---- Streaming ---- */

/* Returns where an id is among the hidden ones, or would be. */
static size_t scatter__hidden_at(const scatter__build *b, uint64_t id, int *found) {
  const uint64_t *ids = (const uint64_t *)b->hidden.items;
  size_t low = 0, high = b->hidden.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (ids[middle] < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  *found = low < b->hidden.count && ids[low] == id;
  return low;
}

static void scatter__release(const scatter__build *b, void **user) {
  if (*user && b->options.release) b->options.release(b->options.user, *user);
  *user = NULL;
}

static void scatter__unload(const scatter__build *b, scatter__tile *tile) {
  for (size_t i = 0; i < tile->content.patch_count; i++) scatter__release(b, &tile->content.patches[i].shown.user);
  scatter__drain(&b->options, &tile->content.pool);
  memset(&tile->content, 0, sizeof tile->content);
  tile->stage = SCATTER__PATCHES;
}

static void scatter__read_stage(scatter__job *job, const scatter__build *b, scatter__tile *tile, int thorough) {
  scatter__content *content = &tile->content;
  size_t size, each = tile->stage == SCATTER__TINTS ? 3 : 4;
  uint8_t *data = scatter__load(job, tile->files[tile->stage], &size);
  if (tile->stage == SCATTER__PATCHES) {
    scatter__read_patches(job, b, tile, data, size, thorough);
  } else if (scatter__require(job, size == each * content->plant_count, "it does not match the plants of its patch file")) {
    for (size_t i = 0; i < content->plant_count; i++) memcpy(each == 3 ? content->plants[i].tint : content->plants[i].shades, data + each * i, each);
  }
  scatter__deallocate(job->options, data);
}

/* Reads the files that a tile still lacks. If it has to wait for one, it keeps those before. */
static scatter_result scatter__load_tile(const scatter__build *b, scatter__tile *tile, int thorough, scatter_error *error) {
  scatter__content *content = &tile->content;
  scatter__job job = scatter__begin(b, &content->pool, error);
  if (tile->stage == SCATTER__READY) return SCATTER_OK;
  for (; tile->stage < SCATTER__READY; tile->stage++) {
    if (tile->files[tile->stage]) scatter__read_stage(&job, b, tile, thorough);
    if (job.result && job.result != SCATTER_LATER) scatter__unload(b, tile);
    if (job.result) return job.result;
  }
  for (size_t i = 0; i < content->plant_count && b->hidden.count; i++) {
    int hidden;
    scatter__hidden_at(b, content->ids[i], &hidden);
    content->plants[i].hidden = (uint8_t)hidden;
  }
  for (size_t i = 0; i < content->patch_count && b->hidden.count; i++) scatter__recount(&job, &content->patches[i]);
  return SCATTER_OK;
}

/* far.glsl gives nothing to a plant whose radii are not above 0. Their signs can be changed back. */
static void scatter__hide_far(scatter__far *distant, size_t index, int hidden) {
  for (uint8_t *top = distant->data + 64 * (index + 1) + 35, *end = top + 12; top < end; top += 4) *top = (uint8_t)((*top & 127) | hidden << 7);
}

static uint64_t scatter__far_id(const scatter__far *distant, size_t index) { return scatter__u64(distant->data + 64 * (distant->count + 1) + 8 * index); }

static float scatter__far_reach(const scatter__far *distant, size_t index) {
  uint32_t bits = scatter__u32(distant->data + 64 * (index + 1) + 12);
  float reach;
  memcpy(&reach, &bits, sizeof reach);
  return reach;
}

static void scatter__unload_far(const scatter__build *b, scatter__far *distant) {
  scatter__deallocate(&b->options, distant->data);
  distant->data = NULL, distant->count = 0;
}

static scatter_result scatter__load_far(const scatter__build *b, scatter__far *distant, scatter_error *error) {
  scatter__job job = scatter__begin(b, NULL, error);
  size_t size;
  if (distant->data || !distant->file) return SCATTER_OK;
  const uint8_t *data = distant->data = scatter__load(&job, distant->file, &size);
  if (scatter__require(&job, size >= 64 && !memcmp(data, "SCATFARF", 8), "it is not a far forest's file")) {
    if (scatter__u32(data + 8) != 1) scatter__fail(&job, SCATTER_NEWER, "it is a far forest of another version");
    scatter__require(&job, size == 64 + 72 * (uint64_t)(distant->count = scatter__u32(data + 12)), "its counts do not match its size");
    for (int a = 0; a < 3; a++) {
      double corner = a == 1 ? 0 : b->shown.origin[a / 2];
      distant->min[a] = corner + scatter__f32(&job, data + 16 + 4 * a), distant->max[a] = corner + scatter__f32(&job, data + 28 + 4 * a);
    }
    distant->spread = scatter__f32(&job, data + 40);
  }
  for (size_t i = 0; i < distant->count && !job.result; i++) {
    int hidden;
    scatter__require(&job, !i || scatter__far_reach(distant, i) <= scatter__far_reach(distant, i - 1), "its plants are out of order");
    scatter__hidden_at(b, scatter__far_id(distant, i), &hidden);
    if (hidden) scatter__hide_far(distant, i, 1);
  }
  if (job.result) scatter__unload_far(b, distant);
  return job.result;
}

/* Keeps the worst of several results, and the first of the failures. */
static void scatter__worst(scatter_result *worst, scatter_error *error, scatter_result result, const scatter_error *why) {
  if (!result || *worst > SCATTER_LATER) return;
  *worst = result;
  if (error) *error = *why;
}

static double scatter__to_nearest(const double *eyes, size_t count, const double area[4]) {
  double nearest = 1e300;
  for (size_t i = 0; i < count; i++) nearest = scatter__min(nearest, scatter__to_area(eyes + 3 * i, area));
  return nearest;
}

/* Reports whether a result is a failure that trying again at once would not mend. */
static int scatter__gives_up(scatter_result *worst, scatter_error *error, scatter_result result, const scatter_error *why) {
  scatter__worst(worst, error, result, why);
  return result > SCATTER_LATER && result != SCATTER_NO_MEMORY;
}

SCATTER_API scatter_result scatter_stream(scatter_build *build, const double *eyes, size_t eye_count, double margin, scatter_error *error) {
  scatter__build *b = (scatter__build *)build;
  scatter_result worst = SCATTER_OK;
  scatter_error why;
  margin = scatter__clamp(margin, 0, SCATTER__FAR);
  for (size_t l = 0; l < build->layer_count; l++) {
    for (scatter__tile *tile = b->layers[l].tiles, *end = tile + b->layers[l].tile_count; tile < end; tile++) {
      double away = scatter__to_nearest(eyes, eye_count, tile->area), past = away - tile->layer->view_distance;
      if (tile->held) tile->held--;
      if (past > 2 * margin) {
        if (tile->stage && !tile->held) scatter__unload(b, tile);
        tile->failed = 0;
      } else if (past <= margin && !(tile->failed && --tile->failed)) {
        tile->failed = SCATTER__RETRY_CALLS * scatter__gives_up(&worst, error, scatter__load_tile(b, tile, 0, &why), &why);
      }
      if ((past = away - tile->layer->far_distance) > 2 * margin) {
        scatter__unload_far(b, &tile->distant);
        tile->distant.failed = 0;
      } else if (past <= margin && !(tile->distant.failed && --tile->distant.failed)) {
        tile->distant.failed = SCATTER__RETRY_CALLS * scatter__gives_up(&worst, error, scatter__load_far(b, &tile->distant, &why), &why);
      }
    }
  }
  return worst;
}

SCATTER_API void scatter_close(scatter_build *build) {
  scatter__build *b = (scatter__build *)build;
  if (!build) return;
  for (size_t l = 0; l < build->layer_count; l++) {
    for (scatter__tile *tile = b->layers[l].tiles, *end = tile + b->layers[l].tile_count; tile < end; tile++) scatter__unload(b, tile), scatter__unload_far(b, &tile->distant);
    for (size_t k = 0; k < build->layers[l].kind_count; k++) {
      for (size_t i = 0; i < build->layers[l].kinds[k].lod_count; i++) scatter__deallocate(&b->options, b->layers[l].kinds[k].instances[i].items);
    }
  }
  scatter__discard(b);
}

SCATTER_API scatter_result scatter_verify(const scatter_build *build, scatter_error *error) {
  const scatter__build *b = (const scatter__build *)build;
  scatter__job job = scatter__begin(b, NULL, error);
  for (size_t i = 0, size; i < b->files.count && !job.result; i++) {
    scatter__deallocate(&b->options, scatter__load(&job, ((const char **)b->files.items)[i], &size));
  }
  for (size_t l = 0; l < build->layer_count; l++) {
    for (size_t t = 0; t < b->layers[l].tile_count && !job.result; t++) {
      scatter__tile copy;
      memset(&copy, 0, sizeof copy);
      copy.layer = b->layers[l].tiles[t].layer;
      memcpy(copy.files, b->layers[l].tiles[t].files, sizeof copy.files);
      job.result = scatter__load_tile(b, &copy, 1, error);
      copy.distant.file = b->layers[l].tiles[t].distant.file;
      if (!job.result) job.result = scatter__load_far(b, &copy.distant, error);
      scatter__unload(b, &copy), scatter__unload_far(b, &copy.distant);
    }
  }
  return job.result;
}

/* ---- Merging. It takes the steps of Go's package patch in their order, so it gives the same bytes unless the compiler fuses them. ---- */

static void scatter__axes(const int16_t q[4], float axes[3][3]) {
  int64_t x = q[0], y = q[1], z = q[2], w = q[3];
  int64_t whole[3][3] = {{w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)},
                         {2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)},
                         {2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z}};
  float share = 1 / (float)(x * x + y * y + z * z + w * w);
  for (int i = 0; i < 9; i++) axes[i / 3][i % 3] = (float)whole[i / 3][i % 3] * share;
}

static void scatter__unstretch(float normal[3], float stretch) {
  double x = normal[0] / stretch, y = normal[1], z = normal[2], length = scatter__norm(x, y, z);
  if (length == 0) y = length = 1;
  normal[0] = (float)(x * (1 / length) * 127), normal[1] = (float)(y * (1 / length) * 127), normal[2] = (float)(z * (1 / length) * 127);
}

/* What a shade leaves of the light, times 255 * 255. */
static int scatter__light(int shade, int sun_shadow) { return (int)scatter__max(255 * 255 - shade * (255 - sun_shadow), 255); }

/* scatterShade and scatterReshade of scatter.glsl, on bytes. */
static void scatter__shade(const scatter_build *build, const scatter__plant *plant, scatter_vertex *v) {
  float at = (float)scatter__clamp(4 * ((v->position[1] - v->foot[1]) / v->height) - 0.5f, 0, 3);
  int below = at < 3 ? (int)at : 2;
  v->shade = (uint8_t)((float)plant->shades[below] + (float)(plant->shades[below + 1] - plant->shades[below]) * (at - (float)below) + 0.5f);
  for (int c = 0; c < 3; c++) {
    int here = scatter__light(v->shade, build->sun_shadow[c]), foot = scatter__light(plant->shade, build->sun_shadow[c]);
    v->color[c] = (uint8_t)scatter__min((plant->color[c] * here + foot / 2) / foot, 255);
  }
}

static void scatter__place(const scatter__build *b, const scatter_kind *kind, const scatter__plant *plant, const scatter__low *low, scatter_vertex *out) {
  const uint8_t even[4] = {plant->shade, plant->shade, plant->shade, plant->shade};
  const int by_height = memcmp(plant->shades, even, 4) != 0, tinted = (plant->tint[0] & plant->tint[1] & plant->tint[2]) != 255;
  const float wide = plant->scale * plant->stretch, height = (float)scatter__height(kind, plant);
  float axes[3][3];
  scatter__axes(plant->rotation, axes);
  for (size_t i = 0; i < low->vertex_count; i++) {
    scatter_vertex v = low->vertices[i];
    float x = v.position[0] * wide, y = v.position[1] * plant->scale, z = v.position[2] * plant->scale;
    float n[3] = {(float)v.normal[0], (float)v.normal[1], (float)v.normal[2]};
    if (plant->stretch != 1) scatter__unstretch(n, plant->stretch);
    for (int a = 0; a < 3; a++) {
      v.position[a] = axes[0][a] * x + axes[1][a] * y + axes[2][a] * z + plant->position[a];
      v.normal[a] = scatter__i8((int)((axes[0][a] * n[0] + axes[1][a] * n[1] + axes[2][a] * n[2]) * 0.996f + 256.5f));
      v.foot[a] = plant->position[a], v.color[a] = plant->color[a];
    }
    for (int c = 0; c < 3 && tinted; c++) v.tint[c] = (uint8_t)((float)v.tint[c] * b->linear[plant->tint[c]] + 0.5f);
    v.seed = plant->seed, v.shade = plant->shade;
    v.height = height, v.bend = (float)kind->bend, v.flutter = (float)kind->flutter;
    if (by_height) scatter__shade(&b->shown, plant, &v);
    out[i] = v; /* whole and never read back, since it may be the GPU's memory */
  }
}

SCATTER_API void scatter_merge(const scatter_build *build, const scatter_patch *patch, scatter_vertex *vertices, uint16_t *indices) {
  const scatter__patch *own = (const scatter__patch *)patch;
  const scatter__content *content = &own->tile->content;
  size_t first = 0, solid = 0, cut = patch->solid_count;
  for (const scatter__plant *plant = content->plants + own->first, *end = plant + own->count; plant < end; plant++) {
    const scatter__low *low = &content->lows[plant->kind];
    if (plant->hidden || !low->vertex_count) continue;
    scatter__place((const scatter__build *)build, &patch->layer->kinds[plant->kind], plant, low, vertices + first);
    for (size_t i = 0; i < low->index_count; i++) indices[i < low->solid_count ? solid++ : cut++] = (uint16_t)(low->indices[i] + first);
    first += low->vertex_count;
  }
}

/* ---- Choosing what a camera draws ---- */

/* Reports whether a box of the world is not wholly outside one of the camera's four sides. */
static int scatter__sees(const scatter_camera *camera, const double min[3], const double max[3]) {
  const double *m = camera->view_projection;
  for (int side = 0; side < 4; side++) {
    double sign = side % 2 ? -1 : 1, inside = m[15] + sign * m[12 + side / 2];
    for (int a = 0; a < 3; a++) {
      double normal = m[4 * a + 3] + sign * m[4 * a + side / 2];
      inside += normal * ((normal > 0 ? max[a] : min[a]) - camera->anchor[a]);
    }
    if (inside < 0) return 0;
  }
  return 1;
}

static void scatter__foot(const scatter__content *content, const scatter__plant *plant, double foot[3]) {
  for (int a = 0; a < 3; a++) foot[a] = content->offset[a] + plant->position[a];
}

/* All but its label. */
static scatter_thing scatter__thing(const scatter__tile *tile, size_t index) {
  const scatter__plant *plant = &tile->content.plants[index];
  scatter_thing thing = {tile->content.ids[index], "", tile->layer, &tile->layer->kinds[plant->kind], {0, 0, 0}, {0, 0, 0, 0},
                         {(double)plant->scale * plant->stretch, plant->scale, plant->scale}, 0, 0, plant->hidden};
  for (size_t i = 0; i < thing.kind->collider_count; i++) thing.collider_count += !plant->automatic || plant->scale >= thing.kind->colliders[i].soft_below;
  scatter__foot(&tile->content, plant, thing.position);
  for (int i = 0; i < 4; i++) thing.rotation[i] = plant->rotation[i];
  scatter__unit_quaternion(thing.rotation);
  return thing;
}

/* Places a plant, and reports whether the camera sees it. */
static int scatter__instance(const scatter_build *build, const scatter_camera *camera, const scatter__tile *tile, size_t index, scatter_instance *instance) {
  const scatter__plant *plant = &tile->content.plants[index];
  const scatter_thing thing = scatter__thing(tile, index);
  double turn[3][3], min[3], max[3], sway = scatter__sway_reach(build, thing.kind, plant);
  scatter__rotation(thing.rotation, turn);
  for (int row = 0; row < 3; row++) {
    min[row] = thing.position[row] - sway, max[row] = thing.position[row] + sway;
    for (int a = 0; a < 3; a++) {
      double axis = turn[row][a] * thing.scale[a], low = axis * thing.kind->min[a], high = axis * thing.kind->max[a];
      min[row] += scatter__min(low, high), max[row] += scatter__max(low, high);
      instance->transform[row][a] = (float)axis;
    }
    instance->transform[row][3] = (float)(thing.position[row] - camera->anchor[row]);
  }
  memcpy(instance->color, plant->color, 3), memcpy(instance->tint, plant->tint, 3), memcpy(instance->shades, plant->shades, 4);
  instance->shade = plant->shade, instance->seed = plant->seed;
  instance->height = (float)scatter__height(thing.kind, plant), instance->id = thing.id;
  return scatter__sees(camera, min, max);
}

static void scatter__choose_near(scatter__job *job, const scatter_build *build, const scatter_camera *camera, const scatter__patch *patch, scatter__kind *kinds) {
  const scatter__tile *tile = patch->tile;
  const double *eye = camera->eye, reach = scatter__min(1.2 * tile->layer->close_distance, tile->layer->view_distance);
  for (size_t index = patch->first; index < patch->first + patch->count; index++) {
    const scatter__plant *plant = &tile->content.plants[index];
    const scatter_kind *kind = &tile->layer->kinds[plant->kind];
    scatter_instance instance;
    double foot[3];
    scatter__foot(&tile->content, plant, foot);
    double distance = scatter__norm(foot[0] - eye[0], foot[1] - eye[1], foot[2] - eye[2]);
    if (plant->hidden || distance >= reach || !scatter__instance(build, camera, tile, index, &instance)) continue;
    for (size_t i = 0; i < kind->lod_count; i++) {
      if ((i && distance <= 0.8 * kind->lods[i].from) || distance >= 1.2 * kind->lods[i].to) continue;
      scatter_instance *added = SCATTER__PUSH(job, &kinds[plant->kind].instances[i], scatter_instance);
      if (added) *added = instance;
    }
  }
}

static void scatter__choose_far(scatter__job *job, scatter__build *b, const scatter_camera *camera, const scatter__tile *tile) {
  const scatter__far *distant = &tile->distant;
  const scatter_layer *layer = tile->layer;
  double span[3], min[3], max[3];
  for (int a = 0; a < 3; a++) span[a] = scatter__max(camera->eye[a] - distant->min[a], distant->max[a] - camera->eye[a]);
  double nearest = scatter__to_box(camera->eye, distant->min, distant->max), farthest = scatter__norm(span[0], span[1], span[2]);
  double start = (1 - layer->fade_range) * layer->view_distance;
  double grown = distant->spread * scatter__min(farthest, layer->far_distance) / layer->forest.detail;
  for (int a = 0; a < 3; a++) min[a] = distant->min[a] - grown, max[a] = distant->max[a] + grown;
  if (nearest >= layer->far_distance || farthest <= start || !scatter__sees(camera, min, max)) return;
  size_t low = 0, high = distant->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (scatter__far_reach(distant, middle) * layer->forest.detail > scatter__max(nearest, start)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  scatter_run *run = low ? SCATTER__PUSH(job, &b->runs, scatter_run) : NULL;
  if (run) run->layer = tile->layer, run->plants = distant->data + 64, run->plant_count = low;
}

static void scatter__choose_layer(scatter__job *job, scatter__build *b, const scatter_camera *camera, scatter_layer *layer, scatter__layer *own) {
  for (size_t k = 0; k < layer->kind_count; k++) {
    for (size_t i = 0; i < layer->kinds[k].lod_count; i++) own->kinds[k].instances[i].count = 0;
  }
  for (scatter__tile *tile = own->tiles, *end = tile + own->tile_count; tile < end; tile++) {
    if (tile->distant.data) scatter__choose_far(job, b, camera, tile);
    for (size_t i = 0; tile->stage == SCATTER__READY && i < tile->content.patch_count; i++) {
      scatter__patch *patch = &tile->content.patches[i];
      patch->distance = scatter__to_box(camera->eye, patch->shown.min, patch->shown.max);
      if (patch->distance >= layer->view_distance) continue;
      if (patch->distance < 1.2 * layer->close_distance) scatter__choose_near(job, &b->shown, camera, patch, own->kinds);
      if (!patch->shown.index_count || !scatter__sees(camera, patch->shown.min, patch->shown.max)) continue;
      scatter_patch **added = SCATTER__PUSH(job, &b->patches, scatter_patch *);
      if (added) *added = &patch->shown;
    }
  }
  for (size_t k = 0; k < layer->kind_count; k++) {
    for (size_t i = 0; i < layer->kinds[k].lod_count; i++) {
      const scatter__list *list = &own->kinds[k].instances[i];
      scatter_batch batch = {layer, &layer->kinds[k], &layer->kinds[k].lods[i], (const scatter_instance *)list->items, list->count};
      scatter_batch *added = list->count ? SCATTER__PUSH(job, &b->batches, scatter_batch) : NULL;
      if (added) *added = batch;
    }
  }
}

static int scatter__nearest_patch(const void *a, const void *b) {
  const scatter__patch *p = (const scatter__patch *)*(scatter_patch *const *)a, *q = (const scatter__patch *)*(scatter_patch *const *)b;
  if (p->shown.layer != q->shown.layer) return p->shown.layer < q->shown.layer ? -1 : 1;
  if (p->distance != q->distance) return p->distance < q->distance ? -1 : 1;
  return p->tile != q->tile ? (p->tile > q->tile) - (p->tile < q->tile) : (p > q) - (p < q);
}

SCATTER_API scatter_result scatter_choose(scatter_build *build, const scatter_camera *camera, scatter_view *view, scatter_error *error) {
  scatter__build *b = (scatter__build *)build;
  scatter__job job = scatter__begin(b, NULL, error);
  b->patches.count = b->batches.count = b->runs.count = 0;
  for (size_t l = 0; l < build->layer_count; l++) scatter__choose_layer(&job, b, camera, &build->layers[l], &b->layers[l]);
  scatter__sort(&b->patches, sizeof(scatter_patch *), scatter__nearest_patch);
  view->patches = (scatter_patch *const *)b->patches.items, view->patch_count = b->patches.count;
  view->batches = (const scatter_batch *)b->batches.items, view->batch_count = b->batches.count;
  view->runs = (const scatter_run *)b->runs.items, view->run_count = b->runs.count;
  return job.result;
}

/* ---- Finding and hiding ---- */

static scatter_thing scatter__labelled(const scatter__tile *tile, scatter_thing thing) {
  const scatter__content *c = &tile->content;
  const scatter__label *label = (const scatter__label *)bsearch(&thing.id, c->labels, c->label_count, sizeof *label, scatter__by_id);
  if (label) thing.label = label->text;
  return thing;
}

/* Sets how far a thing's box is from a point, and reports whether scatter_near lists it. */
static int scatter__is_near(scatter_thing *thing, const scatter__box *bounds, const double point[3], double radius, int flags) {
  double turn[3][3], local[3] = {0, 0, 0}, min[3], max[3];
  if ((thing->hidden && !(flags & SCATTER_HIDDEN_TOO)) || (!thing->collider_count && flags & SCATTER_COLLIDING)) return 0;
  scatter__rotation(thing->rotation, turn);
  for (int a = 0; a < 3; a++) {
    for (int row = 0; row < 3; row++) local[a] += turn[row][a] * (point[row] - thing->position[row]);
    min[a] = bounds->min[a] * thing->scale[a], max[a] = bounds->max[a] * thing->scale[a];
  }
  thing->distance = scatter__norm(point[0] - thing->position[0], point[1] - thing->position[1], point[2] - thing->position[2]);
  return scatter__to_box(local, min, max) <= radius;
}

static void scatter__list_thing(scatter__job *job, scatter__build *b, scatter_thing thing) {
  scatter_thing *added = SCATTER__PUSH(job, &b->things, scatter_thing);
  if (added) *added = thing;
}

static int scatter__nearest_thing(const void *a, const void *b) {
  const scatter_thing *p = (const scatter_thing *)a, *q = (const scatter_thing *)b;
  return p->distance != q->distance ? (p->distance < q->distance ? -1 : 1) : scatter__by_id(a, b);
}

/* Loads a tile for a query. */
static scatter_result scatter__hold_tile(scatter__build *b, scatter__tile *tile, scatter_error *error) {
  scatter_result result = scatter__load_tile(b, tile, 0, error);
  b->has_waited |= result == SCATTER_LATER;
  tile->held = b->has_waited * SCATTER__HELD_CALLS;
  return result;
}

SCATTER_API scatter_result scatter_near(scatter_build *build, const double around[3], double radius, int flags, const scatter_thing **things,
                                        size_t *count, scatter_error *error) {
  const double point[3] = {around[0], around[1], around[2]}; /* it may lie in the last answer */
  scatter__build *b = (scatter__build *)build;
  scatter_result worst = SCATTER_OK;
  scatter_error why;
  scatter__job job = scatter__begin(b, NULL, error);
  b->things.count = 0;
  for (size_t i = 0; i < build->object_count; i++) {
    scatter_thing object = build->objects[i];
    if (scatter__is_near(&object, &b->object_bounds[i], point, radius, flags)) scatter__list_thing(&job, b, object);
  }
  for (scatter__layer *layer = b->layers; layer < b->layers + build->layer_count; layer++) {
    if (!layer->collides && flags & SCATTER_COLLIDING) continue;
    for (scatter__tile *tile = layer->tiles; tile < layer->tiles + layer->tile_count; tile++) {
      if (scatter__to_area(point, tile->area) > radius + layer->overhang) continue;
      scatter__worst(&worst, error, scatter__hold_tile(b, tile, &why), &why);
      for (size_t p = 0; tile->stage == SCATTER__READY && p < tile->content.patch_count; p++) {
        const scatter__patch *patch = &tile->content.patches[p];
        const double area[4] = {patch->shown.min[0], patch->shown.min[2], patch->shown.max[0], patch->shown.max[2]};
        if (scatter__to_area(point, area) > radius + layer->overhang) continue;
        for (size_t i = patch->first; i < patch->first + patch->count; i++) {
          scatter_thing plant = scatter__thing(tile, i);
          if (!scatter__is_near(&plant, &layer->kinds[tile->content.plants[i].kind].bounds, point, radius, flags)) continue;
          scatter__list_thing(&job, b, scatter__labelled(tile, plant));
        }
      }
    }
  }
  scatter__sort(&b->things, sizeof(scatter_thing), scatter__nearest_thing);
  *things = (const scatter_thing *)b->things.items, *count = b->things.count;
  return job.result ? job.result : worst;
}

/* Returns plant_count if the tile has no such plant. */
static size_t scatter__index_of(const scatter__content *content, uint64_t id) {
  size_t i = 0;
  while (i < content->plant_count && content->ids[i] != id) i++;
  return i;
}

static int scatter__find_in(const scatter__tile *tile, const char *text, scatter_thing *thing) {
  const scatter__content *content = &tile->content;
  uint64_t id;
  int known = scatter__hex(text, 16, &id) && !text[16];
  for (size_t i = 0; i < content->label_count; i++) {
    if (!strcmp(content->labels[i].text, text)) id = content->labels[i].id, known = 1;
  }
  size_t index = known ? scatter__index_of(content, id) : content->plant_count;
  if (index < content->plant_count) *thing = scatter__labelled(tile, scatter__thing(tile, index));
  return index < content->plant_count;
}

SCATTER_API scatter_result scatter_find(scatter_build *build, const char *id, scatter_thing *thing, scatter_error *error) {
  scatter__build *b = (scatter__build *)build;
  scatter__job job = scatter__begin(b, NULL, error);
  scatter_result worst = SCATTER_OK;
  scatter_error why;
  memset(thing, 0, sizeof *thing);
  for (size_t i = 0; i < build->object_count; i++) {
    if (strcmp(build->objects[i].kind->name, id)) continue;
    *thing = build->objects[i];
    return SCATTER_OK;
  }
  /* First among what is loaded, and then a tile at a time. Once a reader has made it wait, it keeps what it has read, so that each call gets further. */
  for (int loaded = 1; loaded >= 0; loaded--) {
    for (scatter__layer *layer = b->layers; layer < b->layers + build->layer_count; layer++) {
      for (scatter__tile *tile = layer->tiles; tile < layer->tiles + layer->tile_count; tile++) {
        if ((tile->stage == SCATTER__READY) != loaded) continue;
        int keep = loaded || tile->stage || tile->awaited;
        scatter_result result = scatter__hold_tile(b, tile, &why);
        scatter__worst(&worst, error, result, &why);
        if ((tile->awaited = result == SCATTER_LATER)) return result;
        if (!result && scatter__find_in(tile, id, thing)) return SCATTER_OK;
        if (!keep) scatter__unload(b, tile);
      }
    }
  }
  if (worst) return worst; /* it may be in the file that failed */
  scatter__fail(&job, SCATTER_NOT_FOUND, "no plant or object is called \"%.100s\"", id);
  return job.result;
}

static void scatter__remember(scatter__job *job, scatter__build *b, uint64_t id, int hidden) {
  int was;
  size_t at = scatter__hidden_at(b, id, &was), after = b->hidden.count - at;
  if (hidden == was || (hidden && !SCATTER__PUSH(job, &b->hidden, uint64_t))) return;
  uint64_t *place = (uint64_t *)b->hidden.items + at;
  if (hidden) {
    memmove(place + 1, place, after * sizeof id), *place = id;
  } else {
    memmove(place, place + 1, (after - 1) * sizeof id), b->hidden.count--;
  }
}

SCATTER_API scatter_result scatter_hide(scatter_build *build, uint64_t id, int hidden, scatter_thing *thing, scatter_error *error) {
  scatter__build *b = (scatter__build *)build;
  scatter__job job = scatter__begin(b, NULL, error);
  if (thing) memset(thing, 0, sizeof *thing);
  scatter__remember(&job, b, id, hidden = hidden != 0);
  if (job.result) return job.result;
  for (scatter_thing *object = build->objects; object < build->objects + build->object_count; object++) {
    if (object->id != id) continue;
    object->hidden = hidden;
    if (thing) *thing = *object;
    return SCATTER_OK;
  }
  for (scatter__layer *layer = b->layers; layer < b->layers + build->layer_count; layer++) {
    for (scatter__tile *tile = layer->tiles; tile < layer->tiles + layer->tile_count; tile++) {
      scatter__content *content = &tile->content;
      for (size_t i = 0; i < tile->distant.count; i++) {
        if (scatter__far_id(&tile->distant, i) == id) scatter__hide_far(&tile->distant, i, hidden);
      }
      size_t index = scatter__index_of(content, id);
      if (tile->stage != SCATTER__READY || index == content->plant_count) continue;
      scatter__patch *patch = content->patches;
      while (index >= patch->first + patch->count) patch++;
      if (content->plants[index].hidden != hidden) scatter__release(b, &patch->shown.user);
      content->plants[index].hidden = (uint8_t)hidden;
      scatter__recount(&job, patch);
      if (thing) *thing = scatter__labelled(tile, scatter__thing(tile, index));
      return SCATTER_OK;
    }
  }
  return SCATTER_OK;
}

/* ---- Results that the caller frees ---- */

/* Lies just before such a result. */
typedef struct scatter__owner {
  scatter_options options;
  scatter__pool pool; /* holds the owner too */
  uint8_t *data;      /* the file that the result was read from */
  uint64_t size;
} scatter__owner;

static scatter__owner *scatter__own(scatter__job *job, const char *name, size_t result_size) {
  scatter__owner *owner = (scatter__owner *)scatter__new(job, 1, sizeof *owner + result_size);
  size_t size;
  if (!owner) return NULL;
  owner->options = *job->options, owner->data = scatter__load(job, name, &size), owner->size = size;
  return owner;
}

/* Returns the result, or frees it if the job has failed. */
static void *scatter__hand_over(scatter__job *job, scatter__owner *owner) {
  if (!owner) return NULL;
  owner->pool = *job->pool;
  if (job->result) scatter_free(owner + 1);
  return job->result ? NULL : owner + 1;
}

SCATTER_API void scatter_free(void *result) {
  if (!result) return;
  scatter__owner owner = ((scatter__owner *)result)[-1];
  scatter__deallocate(&owner.options, owner.data);
  scatter__drain(&owner.options, &owner.pool);
}

SCATTER_API scatter_result scatter_read(const scatter_build *build, const char *name, scatter_file **file, scatter_error *error) {
  scatter__pool pool = {NULL};
  scatter__job job = scatter__begin((const scatter__build *)build, &pool, error);
  scatter__owner *owner = scatter__own(&job, name, sizeof **file);
  if ((*file = (scatter_file *)scatter__hand_over(&job, owner)) != NULL) (*file)->data = owner->data, (*file)->size = (size_t)owner->size;
  return job.result;
}

/* ---- GLB, as far as scatter writes it ---- */

typedef struct scatter__accessor {
  const float *floats;
  const uint32_t *indices;
  size_t count, width, limit; /* limit is one more than the greatest index */
} scatter__accessor;

typedef struct scatter__glb {
  scatter__token *root;
  scatter_file *views;
  scatter__accessor *accessors;
  scatter_material *materials;
  scatter_model *meshes;
  size_t view_count, accessor_count, material_count, mesh_count;
} scatter__glb;

/* Returns an index below count. After a failure it is 0, whatever the count. */
static size_t scatter__index(scatter__job *job, scatter__value object, const char *key, size_t count) {
  scatter__value v = scatter__get(object, key);
  return (size_t)scatter__within(job, v, key, v ? 0 : 1, (double)count - 1);
}

static void scatter__read_accessor(scatter__job *job, const scatter__glb *glb, scatter__value from, size_t *budget, scatter__accessor *a) {
  scatter__value type = scatter__get(from, "type");
  size_t view = scatter__index(job, from, "bufferView", glb->view_count), offset = scatter__count(job, from, "byteOffset");
  size_t component = scatter__count(job, from, "componentType"), each = component == 5123 ? 2 : 4;
  a->count = scatter__count(job, from, "count");
  a->width = scatter__is(type, "SCALAR") ? 1 : scatter__is(type, "VEC2") ? 2 : scatter__is(type, "VEC3") ? 3 : 4;
  if (job->result || (component != 5123 && component != 5125 && component != 5126)) return;
  uint64_t size = (uint64_t)a->count * a->width * each;
  if (!scatter__require(job, offset + size <= glb->views[view].size && size <= *budget, "an accessor does not fit its buffer")) return;
  *budget -= (size_t)size; /* or accessors that overlap could take any amount of memory */
  const uint8_t *in = glb->views[view].data + offset;
  float *floats = component == 5126 ? SCATTER__NEW(job, float, a->count * a->width) : NULL;
  uint32_t *indices = component != 5126 && a->width == 1 ? SCATTER__NEW(job, uint32_t, a->count) : NULL;
  for (size_t i = 0; floats && i < a->count * a->width; i++) floats[i] = scatter__f32(job, in + 4 * i);
  for (size_t i = 0; indices && i < a->count; i++) {
    indices[i] = each == 2 ? scatter__u16(in + 2 * i) : scatter__u32(in + 4 * i);
    if (indices[i] >= a->limit && scatter__require(job, indices[i] < INT32_MAX, "a mesh has a broken triangle")) a->limit = indices[i] + 1u;
  }
  a->floats = floats, a->indices = indices;
}

static void scatter__read_materials(scatter__job *job, scatter__glb *glb) {
  size_t image_count = scatter__length(job, glb->root, "images"), texture_count = scatter__length(job, glb->root, "textures");
  scatter_material *images = SCATTER__NEW(job, scatter_material, image_count);
  size_t *sources = SCATTER__NEW(job, size_t, texture_count);
  uint64_t hash;
  SCATTER__EACH(job, i, v, glb->root, "images") {
    if (scatter__get(v, "uri")) {
      scatter__require(job, scatter__hash_in(images[i].image_file = scatter__text(job, v, "uri"), &hash), "it names a file that no build has");
    } else {
      size_t view = scatter__index(job, v, "bufferView", glb->view_count);
      if (!job->result) images[i].image = glb->views[view];
    }
  }
  SCATTER__EACH(job, i, v, glb->root, "textures") sources[i] = scatter__index(job, v, "source", image_count);
  glb->materials = SCATTER__NEW(job, scatter_material, glb->material_count = scatter__length(job, glb->root, "materials"));
  SCATTER__EACH(job, i, v, glb->root, "materials") {
    scatter_material *m = &glb->materials[i];
    scatter__value pbr = scatter__get(v, "pbrMetallicRoughness"), texture = scatter__get(pbr, "baseColorTexture");
    scatter__value own = scatter__get(scatter__get(v, "extras"), "scatter"), mode = scatter__get(v, "alphaMode");
    size_t source = texture ? scatter__index(job, texture, "index", texture_count) : 0;
    double color[4] = {1, 1, 1, 1};
    if (texture && !job->result) *m = images[sources[source]];
    m->name = scatter__text(job, v, "name");
    scatter__numbers(job, pbr, "baseColorFactor", color, 4);
    for (int c = 0; c < 4; c++) m->color[c] = (float)color[c];
    if (mode && !scatter__is(mode, "OPAQUE")) {
      m->cutoff = scatter__get(v, "alphaCutoff") ? (float)scatter__number(job, v, "alphaCutoff", 0, SCATTER__FAR) : 0.5f;
    }
    m->clamp[0] = scatter__flag(own, "clampU"), m->clamp[1] = scatter__flag(own, "clampV");
  }
}

static const float *scatter__attribute(scatter__job *job, const scatter__glb *glb, scatter__value primitive, const char *name, size_t width, scatter_part *part) {
  scatter__value attributes = scatter__get(primitive, "attributes");
  if (part->positions && !scatter__get(attributes, name)) return NULL;
  size_t index = scatter__index(job, attributes, name, glb->accessor_count);
  if (job->result) return NULL;
  const scatter__accessor *a = &glb->accessors[index];
  if (!part->positions) part->vertex_count = a->count;
  scatter__require(job, a->floats && a->width == width && a->count == part->vertex_count, "a mesh's attributes do not match");
  return a->floats;
}

static void scatter__read_mesh(scatter__job *job, const scatter__glb *glb, scatter__value from, scatter_model *mesh) {
  scatter_part *parts = SCATTER__NEW(job, scatter_part, mesh->part_count = scatter__length(job, from, "primitives"));
  mesh->parts = parts;
  SCATTER__EACH(job, i, v, from, "primitives") {
    scatter_part *part = &parts[i];
    part->positions = scatter__attribute(job, glb, v, "POSITION", 3, part);
    part->normals = scatter__attribute(job, glb, v, "NORMAL", 3, part);
    part->uvs = scatter__attribute(job, glb, v, "TEXCOORD_0", 2, part);
    part->colors = scatter__attribute(job, glb, v, "COLOR_0", 3, part);
    size_t indices = scatter__index(job, v, "indices", glb->accessor_count), material = scatter__index(job, v, "material", glb->material_count);
    if (job->result) return;
    const scatter__accessor *a = &glb->accessors[indices];
    scatter__require(job, a->indices && a->count % 3 == 0 && a->limit <= part->vertex_count, "a mesh has a broken triangle");
    part->indices = a->indices, part->index_count = a->count, part->material = &glb->materials[material];
  }
}

/* Reads every mesh. The caller deallocates `root`. */
static scatter__glb scatter__read_glb(scatter__job *job, const scatter__owner *file) {
  scatter__glb glb = {NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0};
  if (job->result) return glb;
  scatter__cursor c = {file->data, file->size};
  const uint8_t *head = scatter__take(job, &c, 20);
  if (!scatter__require(job, head && !memcmp(head, "glTF\2\0\0\0", 8) && !memcmp(head + 16, "JSON", 4), "it is not a GLB")) return glb;
  const uint8_t *text = scatter__take(job, &c, scatter__u32(head + 12)), *chunk = scatter__take(job, &c, 8);
  size_t size = chunk ? scatter__u32(chunk) : 0, budget = size;
  const uint8_t *buffer = scatter__take(job, &c, size);
  glb.root = scatter__parse(job, text, scatter__u32(head + 12));
  glb.views = SCATTER__NEW(job, scatter_file, glb.view_count = scatter__length(job, glb.root, "bufferViews"));
  SCATTER__EACH(job, i, v, glb.root, "bufferViews") {
    size_t offset = scatter__count(job, v, "byteOffset"), length = scatter__count(job, v, "byteLength");
    if (scatter__require(job, offset + length <= size, "a view does not fit its buffer")) glb.views[i].data = buffer + offset, glb.views[i].size = length;
  }
  glb.accessors = SCATTER__NEW(job, scatter__accessor, glb.accessor_count = scatter__length(job, glb.root, "accessors"));
  SCATTER__EACH(job, i, v, glb.root, "accessors") scatter__read_accessor(job, &glb, v, &budget, &glb.accessors[i]);
  scatter__read_materials(job, &glb);
  glb.meshes = SCATTER__NEW(job, scatter_model, glb.mesh_count = scatter__length(job, glb.root, "meshes"));
  SCATTER__EACH(job, i, v, glb.root, "meshes") scatter__read_mesh(job, &glb, v, &glb.meshes[i]);
  return glb;
}

SCATTER_API scatter_result scatter_read_model(const scatter_build *build, const char *name, scatter_model **model, scatter_error *error) {
  scatter__pool pool = {NULL};
  scatter__job job = scatter__begin((const scatter__build *)build, &pool, error);
  scatter__owner *owner = scatter__own(&job, name, sizeof **model);
  scatter__glb glb = scatter__read_glb(&job, owner);
  scatter__require(&job, glb.mesh_count == 1, "it does not hold one mesh");
  scatter__deallocate(job.options, glb.root);
  if ((*model = (scatter_model *)scatter__hand_over(&job, owner)) != NULL) **model = glb.meshes[0];
  return job.result;
}

/* ---- Pieces ---- */

static int scatter__piece_index(scatter__job *job, scatter__value from, const char *key, int least, size_t count) {
  return (int)scatter__number(job, from, key, least, (double)count - 1);
}

/* The last one is blank, for a piece whose substance is not listed. */
static const scatter_substance *scatter__substances(scatter__job *job, scatter__value model, size_t *count) {
  static const char events[3][8] = {"impact", "break", "despawn"};
  scatter__value all = scatter__typed(job, model, "substances", "{"), key = all ? all + 1 : NULL;
  scatter_substance *substances = SCATTER__NEW(job, scatter_substance, (*count = all ? all->count : 0) + 1);
  for (size_t i = 0; i <= *count && !job->result; i++) {
    scatter__value v = i < *count ? key + 1 : NULL;
    substances[i].name = scatter__to_text(job, v ? key : NULL), substances[i].particle_size = scatter__number(job, v, "particle_size", 0, SCATTER__FAR);
    for (int e = 0; e < 3; e++) {
      substances[i].particles[e] = scatter__text(job, scatter__get(v, events[e]), "particles");
      substances[i].decals[e] = scatter__text(job, scatter__get(v, events[e]), "decal");
    }
    if (v) key = scatter__next(v);
  }
  return substances;
}

static void scatter__read_piece(scatter__job *job, scatter__value from, scatter_piece *pieces, size_t index) {
  scatter_piece *piece = &pieces[index];
  piece->parent = scatter__piece_index(job, from, "parent", SCATTER_NONE, index), piece->level = (int)scatter__number(job, from, "level", 1, 3);
  scatter__require(job, piece->level == (piece->parent < 0 ? 1 : pieces[piece->parent].level + 1), "a piece is not at the level below its parent");
  piece->volume = scatter__number(job, from, "volume", 0, 1e30), piece->mass = scatter__number(job, from, "mass", 0, 1e30);
  scatter__numbers(job, from, "center", piece->center, 3);
  piece->closed = scatter__count(job, from, "closed");
  scatter_collider *hulls = SCATTER__NEW(job, scatter_collider, piece->hull_count = scatter__length(job, from, "hulls"));
  piece->hulls = hulls;
  SCATTER__EACH(job, i, v, from, "hulls") scatter__read_hull(job, v, &hulls[i]);
}

static void scatter__read_bond(scatter__job *job, scatter__value from, const scatter_pieces *all, int last, scatter_bond *bond) {
  scatter__value hinge = scatter__get(from, "hinge");
  bond->a = scatter__piece_index(job, from, "a", 0, all->piece_count), bond->b = scatter__piece_index(job, from, "b", SCATTER_NONE, all->piece_count);
  bond->area = scatter__number(job, from, "area", 1e-100, 1e30), bond->strength = scatter__number(job, from, "strength", 1e-100, 1e100);
  scatter__numbers(job, from, "at", bond->at, 3), scatter__numbers(job, from, "normal", bond->normal, 3);
  bond->hinge = hinge != NULL, bond->limited = scatter__get(hinge, "limits") != NULL;
  scatter__numbers(job, hinge, "limits", bond->limits, 2);
  scatter__require(job, all->pieces[bond->a].level == last && (bond->b < 0 || all->pieces[bond->b].level == last), "a bond joins pieces above the last level");
}

static int scatter__last_level(const scatter_pieces *all) {
  int last = 0;
  for (size_t i = 0; i < all->piece_count; i++) last = all->pieces[i].level > last ? all->pieces[i].level : last;
  return last;
}

static void scatter__read_pieces(scatter__job *job, const scatter__glb *glb, scatter_pieces *all) {
  scatter__value model = NULL;
  size_t substance_count;
  SCATTER__EACH(job, i, v, glb->root, "nodes") model = scatter__get(scatter__get(v, "extras"), "scatter");
  scatter__require(job, model != NULL, "it holds no pieces");
  if (scatter__number(job, model, "version", 1, INT32_MAX) > 1) scatter__fail(job, SCATTER_NEWER, "its pieces are of another version");
  const scatter_substance *substances = scatter__substances(job, model, &substance_count);
  scatter_piece *pieces = SCATTER__NEW(job, scatter_piece, all->piece_count = scatter__length(job, model, "pieces"));
  scatter_bond *bonds = SCATTER__NEW(job, scatter_bond, all->bond_count = scatter__length(job, model, "bonds"));
  all->pieces = pieces, all->bonds = bonds;
  scatter__require(job, all->piece_count && all->piece_count < scatter__length(job, glb->root, "nodes"), "its pieces do not match its nodes");
  SCATTER__EACH(job, i, v, model, "pieces") {
    const char *name = scatter__text(job, v, "substance");
    size_t s = 0;
    while (s < substance_count && strcmp(substances[s].name, name)) s++;
    pieces[i].substance = &substances[s];
    scatter__read_piece(job, v, pieces, i);
  }
  SCATTER__EACH(job, i, v, glb->root, "nodes") {
    if (i >= all->piece_count) break;
    size_t mesh = scatter__index(job, v, "mesh", glb->mesh_count);
    if (!job->result) pieces[i].model = glb->meshes[mesh];
    scatter__require(job, pieces[i].closed <= pieces[i].model.part_count, "a piece does not match its mesh");
  }
  const int last = job->result ? 0 : scatter__last_level(all);
  SCATTER__EACH(job, i, v, model, "bonds") scatter__read_bond(job, v, all, last, &bonds[i]);
  scatter__value timeout = scatter__get(model, "timeout");
  all->step = scatter__number(job, model, "step", 0, SCATTER__FAR), all->timeout = scatter__number(job, timeout, "seconds", 0, SCATTER__FAR);
  all->timeout_variance = scatter__number(job, timeout, "variance", 0, SCATTER__FAR), all->timeout_unseen = scatter__flag(timeout, "unseen");
  all->timeout_max_volume = scatter__number(job, timeout, "max_volume", 0, 1e30);
}

SCATTER_API scatter_result scatter_read_pieces(const scatter_build *build, const char *name, scatter_pieces **pieces, scatter_error *error) {
  scatter__pool pool = {NULL};
  scatter__job job = scatter__begin((const scatter__build *)build, &pool, error);
  scatter__owner *owner = scatter__own(&job, name, sizeof **pieces);
  scatter__glb glb = scatter__read_glb(&job, owner);
  if (!job.result) scatter__read_pieces(&job, &glb, (scatter_pieces *)(owner + 1));
  scatter__deallocate(job.options, glb.root);
  *pieces = (scatter_pieces *)scatter__hand_over(&job, owner);
  return job.result;
}

/* ---- Striking. It follows Go's package breakable step by step. ---- */

/* A piece's state. One more after the pieces is the ground. */
typedef struct scatter__node {
  double mass;
  int open, gone, group; /* group names what it moves with */
  int set, waiting;      /* scratch: its parent in a union-find, and that a blow may go on to it */
  double give, shift, direction, response, residual;
} scatter__node;

typedef struct scatter__link {
  int a, b;
  double area; /* 0 once it has parted, and for a hinge, which takes none of a blow */
} scatter__link;

typedef struct scatter__wreck {
  scatter_wreck shown;
  const scatter_piece *pieces;
  int ground, link_count, last, levels, seed;
  double bulk; /* the cube of its scale */
  scatter__node *nodes;
  scatter__link *links;
  uint8_t *drawn, *broken;
  int *broke, *opened, *members; /* these and the next two are the outcome's */
  scatter_group *loose;
  scatter_effect *effects;
} scatter__wreck;

/* The first piece above one, or itself, that has not opened. */
static int scatter__body(const scatter__wreck *w, int piece) {
  while (w->pieces[piece].parent >= 0 && !w->nodes[w->pieces[piece].parent].open) piece = w->pieces[piece].parent;
  return piece;
}

static int scatter__is_in(const scatter__wreck *w, int piece, int chunk) {
  while (piece >= 0 && piece != chunk) piece = w->pieces[piece].parent;
  return piece >= 0;
}

static void scatter__redraw(scatter__wreck *w) {
  for (int i = 0; i < w->ground; i++) w->drawn[i] = !w->nodes[i].open && !w->nodes[i].gone && scatter__body(w, i) == i;
}

SCATTER_API scatter_result scatter_new_wreck(const scatter_pieces *pieces, const scatter_thing *thing, int levels, scatter_wreck **wreck,
                                             scatter_error *error) {
  const size_t n = pieces->piece_count, bonds = pieces->bond_count;
  scatter__pool pool = {NULL};
  scatter__job job = {&((const scatter__owner *)pieces)[-1].options, "", "a wreck", &pool, error, SCATTER_OK};
  scatter__owner *owner = (scatter__owner *)scatter__new(&job, 1, sizeof *owner + sizeof(scatter__wreck));
  *wreck = NULL;
  if (!owner) return job.result;
  scatter__wreck *w = (scatter__wreck *)(owner + 1);
  owner->options = *job.options;
  w->nodes = SCATTER__NEW(&job, scatter__node, n + 1), w->links = SCATTER__NEW(&job, scatter__link, bonds);
  w->shown.drawn = w->drawn = SCATTER__NEW(&job, uint8_t, n), w->shown.broken = w->broken = SCATTER__NEW(&job, uint8_t, bonds);
  w->broke = SCATTER__NEW(&job, int, bonds), w->opened = SCATTER__NEW(&job, int, n), w->members = SCATTER__NEW(&job, int, n);
  w->loose = SCATTER__NEW(&job, scatter_group, n), w->effects = SCATTER__NEW(&job, scatter_effect, 1 + bonds + n);
  if (!(*wreck = (scatter_wreck *)scatter__hand_over(&job, owner))) return job.result;
  w->shown.pieces = pieces, w->pieces = pieces->pieces, w->ground = (int)n, w->link_count = (int)bonds;
  w->last = scatter__last_level(pieces), w->levels = levels, w->seed = (int)(thing->id & 0xFFFF);
  w->bulk = thing->scale[0] * thing->scale[1] * thing->scale[2];
  w->nodes[n].group = w->ground;
  for (size_t i = 0; i < n; i++) {
    if ((w->nodes[i].mass = w->pieces[i].mass) == 0) w->nodes[n].group = 0;
  }
  for (size_t i = 0; i < bonds; i++) {
    const scatter_bond *bond = &pieces->bonds[i];
    w->links[i].a = bond->a, w->links[i].b = bond->b < 0 ? w->ground : bond->b, w->links[i].area = bond->hinge ? 0 : bond->area;
    if (bond->b < 0) w->nodes[n].group = 0;
  }
  scatter__redraw(w);
  return SCATTER_OK;
}

/* A union-find, in which a set is named by its lowest member. */
static int scatter__set(scatter__node *nodes, int i) {
  while (nodes[i].set != i) i = nodes[i].set = nodes[nodes[i].set].set;
  return i;
}

static void scatter__join(scatter__node *nodes, int i, int j) {
  i = scatter__set(nodes, i), j = scatter__set(nodes, j);
  nodes[i > j ? i : j].set = i > j ? j : i;
}

/* Sets each node's push for a blow on a piece, and how much it gives. */
static void scatter__pose_blow(scatter__wreck *w, int piece) {
  scatter__node *nodes = w->nodes;
  double total = 0;
  int grounded = 0;
  for (int i = 0; i <= w->ground; i++) nodes[i].set = i, nodes[i].give = nodes[i].shift = nodes[i].direction = 0;
  for (const scatter__link *l = w->links; l < w->links + w->link_count; l++) {
    if (l->area > 0) scatter__join(nodes, l->a, l->b), nodes[l->a].give += l->area, nodes[l->b].give += l->area;
  }
  for (int i = 0; i <= w->ground; i++) {
    int linked = scatter__set(nodes, i) == scatter__set(nodes, piece);
    total += nodes[i].residual = linked ? nodes[i].mass : 0;
    grounded |= linked && nodes[i].mass == 0;
  }
  for (int i = 0; i <= w->ground; i++) {
    nodes[i].residual = grounded ? i == piece : nodes[i].residual / total;
    nodes[i].give = nodes[i].give > 0 && nodes[i].mass > 0 && (grounded || i != piece) ? 1 / nodes[i].give : 0;
  }
}

/* Finds each node's shift under a blow: conjugate gradients on the graph's Laplacian, preconditioned by its diagonal. */
static void scatter__solve(scatter__wreck *w, int piece) {
  scatter__node *nodes = w->nodes, *end = nodes + w->ground + 1;
  double first = 0, last = 0;
  scatter__pose_blow(w, piece);
  for (int64_t step = 0; step < 200 * (int64_t)(w->ground + 1); step++) {
    double size = 0, curvature = 0;
    for (scatter__node *n = nodes; n < end; n++) size += n->give * n->residual * n->residual;
    if (!step) first = last = size;
    if (!(size > first * 1e-22)) break;
    for (scatter__node *n = nodes; n < end; n++) n->direction = n->give * n->residual + size / last * n->direction, n->response = 0;
    for (const scatter__link *l = w->links; l < w->links + w->link_count; l++) {
      double stretch = nodes[l->a].direction - nodes[l->b].direction, pull = l->area * stretch;
      nodes[l->a].response += pull, nodes[l->b].response -= pull, curvature += pull * stretch;
    }
    for (scatter__node *n = nodes; n < end; n++) n->shift += size / curvature * n->direction, n->residual -= size / curvature * n->response;
    last = size;
  }
}

/* The most overloaded bond, or none. A near tie goes to the first, so that rounding decides nothing. */
static int scatter__overloaded(const scatter__wreck *w, double impulse, int cracks_too) {
  int worst = SCATTER_NONE;
  double bar = 1;
  for (int i = 0; i < w->link_count; i++) {
    const scatter__link *l = &w->links[i];
    double ratio = l->area * fabs(w->nodes[l->a].shift - w->nodes[l->b].shift) * impulse / (w->shown.pieces->bonds[i].strength * w->bulk);
    if (ratio >= bar && (cracks_too || !w->broken[i])) worst = i, bar = ratio * 1.000001;
  }
  return worst;
}

/* Takes the load off broken bonds, and reports whether there were any. One inside a body is only a crack until that opens. */
static int scatter__part(scatter__wreck *w) {
  int parted = 0;
  for (int i = 0; i < w->link_count; i++) {
    scatter__link *l = &w->links[i];
    if (w->broken[i] && l->area > 0 && (l->b == w->ground || scatter__body(w, l->a) != scatter__body(w, l->b))) l->area = 0, parted = 1;
  }
  return parted;
}

static int scatter__open_once(scatter__wreck *w, int piece, scatter_outcome *out) {
  const int body = scatter__body(w, piece);
  if (body == piece || (w->levels > 0 && w->pieces[body].level >= w->levels)) return 0;
  for (size_t i = 0; i < out->opened_count; i++) {
    if (w->opened[i] == w->pieces[body].parent) return 0;
  }
  w->nodes[body].open = 1, w->opened[out->opened_count++] = body;
  return 1;
}

static void scatter__effect(scatter__wreck *w, scatter_event event, int piece, const double at[3], scatter_outcome *out) {
  const scatter_substance *substance = w->pieces[piece].substance;
  scatter_effect effect = {event, substance->particles[event], substance->decals[event], {at[0], at[1], at[2]}};
  w->effects[out->effect_count++] = effect;
}

/* Spends what is left of a blow on one piece, and reports whether that has no bond left to stop it. */
static int scatter__spend(scatter__wreck *w, int piece, scatter_outcome *out) {
  if (w->nodes[piece].mass == 0) return 0;
  scatter__solve(w, piece);
  if (scatter__overloaded(w, out->impulse, 1) >= 0 && scatter__open_once(w, piece, out)) scatter__part(w), scatter__solve(w, piece);
  for (int i; (i = scatter__overloaded(w, out->impulse, 0)) >= 0;) {
    const scatter_bond *bond = &w->shown.pieces->bonds[i];
    w->broken[i] = 1, w->broke[out->broken_count++] = i;
    out->impulse = scatter__max(0, out->impulse - bond->strength * w->bulk);
    scatter__effect(w, SCATTER_BREAK, bond->a, bond->at, out);
    if (scatter__part(w)) scatter__solve(w, piece);
  }
  for (int i = 0; i < w->link_count; i++) {
    if (!w->broken[i] && (w->links[i].a == piece || w->links[i].b == piece)) return 0;
  }
  return 1;
}

static double scatter__dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static double scatter__between(const double a[3], const double b[3]) { return scatter__norm(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

/* How far a point is from a hull, by Gilbert's method. Past `limit` it stops early. */
static double scatter__to_hull(const double point[3], const scatter_collider *hull, double limit) {
  double nearest[3], corner[3] = {0, 0, 0};
  for (int a = 0; a < 3; a++) nearest[a] = hull->points[a] - point[a];
  for (int step = 0; step < 200; step++) {
    double lowest = 1e300;
    for (const float *p = hull->points; p < hull->points + 3 * hull->point_count; p += 3) {
      const double v[3] = {p[0] - point[0], p[1] - point[1], p[2] - point[2]};
      if (scatter__dot(v, nearest) < lowest) lowest = scatter__dot(v, nearest), memcpy(corner, v, sizeof v);
    }
    const double gain = scatter__dot(nearest, nearest) - lowest, length = sqrt(scatter__dot(nearest, nearest));
    const double edge[3] = {corner[0] - nearest[0], corner[1] - nearest[1], corner[2] - nearest[2]};
    if (gain <= length * 1e-4 || lowest > length * limit) break;
    for (int a = 0; a < 3; a++) nearest[a] += edge[a] * scatter__min(1, gain / scatter__dot(edge, edge));
  }
  return sqrt(scatter__dot(nearest, nearest));
}

/* The piece of the last level that a blow lands on, or none. */
static int scatter__struck(const scatter__wreck *w, const scatter_blow *blow) {
  int struck = SCATTER_NONE;
  double best = 1e300;
  for (int i = 0; i < w->ground; i++) {
    const scatter_piece *piece = &w->pieces[i];
    if (piece->level != w->last || w->nodes[i].gone || (blow->piece && !scatter__is_in(w, i, (int)(blow->piece - w->pieces)))) continue;
    double to_center = scatter__between(piece->center, blow->at), bias = to_center * 0.05, away = piece->hull_count ? 1e300 : to_center;
    for (size_t h = 0; h < piece->hull_count; h++) away = scatter__min(away, scatter__to_hull(blow->at, &piece->hulls[h], scatter__min(best - bias, away)));
    if (away + bias < best) struck = i, best = away + bias;
  }
  return struck;
}

/* Lets a blow go on to the rest of a chunk and of a blast, the nearest first, until a piece stops it. */
static void scatter__spread(scatter__wreck *w, int struck, int chunk, const scatter_blow *blow, scatter_outcome *out) {
  for (int i = 0; i < w->ground; i++) {
    w->nodes[i].waiting = w->pieces[i].level == w->last && w->nodes[i].mass > 0 && i != struck && w->nodes[i].group == w->nodes[struck].group &&
                          (scatter__is_in(w, i, chunk) || scatter__between(w->pieces[i].center, blow->at) < blow->radius);
  }
  for (;;) {
    int next = SCATTER_NONE;
    double best = 1e300;
    for (int i = 0; i < w->ground; i++) {
      double away = w->nodes[i].waiting ? scatter__between(w->pieces[i].center, blow->at) : best;
      if (away < best) next = i, best = away;
    }
    if (next < 0 || !scatter__spend(w, next, out)) return;
    w->nodes[next].waiting = 0;
  }
}

/* Sorts the pieces by what holds them, and lists the loose groups that have come out of an old one. */
static void scatter__regroup(scatter__wreck *w, int old, scatter_outcome *out) {
  scatter__node *nodes = w->nodes;
  int *member = w->members;
  for (int i = 0; i <= w->ground; i++) nodes[i].set = i;
  for (int i = 0; i < w->ground; i++) scatter__join(nodes, i, scatter__body(w, i)), scatter__join(nodes, i, nodes[i].mass == 0 ? w->ground : i);
  for (int i = 0; i < w->link_count; i++) {
    if (!w->broken[i]) scatter__join(nodes, w->links[i].a, w->links[i].b);
  }
  const int was_loose = nodes[w->ground].group != old, ground = scatter__set(nodes, w->ground);
  for (int i = 0; i <= w->ground; i++) {
    const int set = scatter__set(nodes, i);
    nodes[i].waiting = i < w->ground && w->drawn[i] && nodes[i].group == old && set != ground, nodes[i].group = set;
  }
  for (int first = 0; first < w->ground; first++) {
    if (!nodes[first].waiting) continue;
    scatter_group group = {member, 0, 0, 0, {0, 0, 0}, 0, 0};
    for (int i = first; i < w->ground; i++) {
      if (nodes[i].waiting && nodes[i].group == nodes[first].group) nodes[i].waiting = 0, *member++ = i, group.piece_count++;
    }
    w->loose[out->loose_count++] = group;
  }
  if (was_loose && out->loose_count == 1) out->loose_count = 0;
}

static void scatter__measure(const scatter__wreck *w, scatter_group *group) {
  const scatter_pieces *rules = w->shown.pieces;
  const double side = w->pieces[group->pieces[0]].substance->particle_size, share = fmod((group->pieces[0] + w->seed + 1) * 0.6180339887498949, 1);
  for (size_t i = 0; i < group->piece_count; i++) {
    const scatter_piece *piece = &w->pieces[group->pieces[i]];
    group->volume += piece->volume, group->mass += piece->mass;
    for (int a = 0; a < 3; a++) group->center[a] += piece->center[a] * piece->mass;
  }
  for (int a = 0; a < 3; a++) group->center[a] /= group->mass;
  group->volume *= w->bulk, group->mass *= w->bulk, group->particles = group->volume < side * side * side;
  if (rules->timeout > 0 && (rules->timeout_max_volume == 0 || group->volume <= rules->timeout_max_volume)) {
    group->timeout = rules->timeout + rules->timeout_variance * (2 * share - 1);
  }
}

static void scatter__despawn(scatter__wreck *w, int piece, scatter_outcome *out) {
  if (piece < 0 || piece >= w->ground) return;
  /* A blow may open debris and leave it whole, which a game is not told as a new group. */
  for (int chunk = piece, i = 0; i < w->ground && w->nodes[chunk].open; i++) {
    if (w->nodes[i].open || !scatter__is_in(w, i, chunk)) continue;
    if (piece != chunk && w->nodes[i].group != w->nodes[piece].group) return;
    piece = i;
  }
  if (w->nodes[piece].group == w->nodes[w->ground].group) return;
  for (int i = 0; i < w->ground; i++) {
    if (w->nodes[i].group != w->nodes[piece].group) continue;
    if (w->drawn[i]) scatter__effect(w, SCATTER_DESPAWN, i, w->pieces[i].center, out);
    w->nodes[i].gone = 1, w->drawn[i] = 0;
  }
}

SCATTER_API void scatter_remove(scatter_wreck *wreck, int piece, scatter_outcome *outcome) {
  scatter__wreck *w = (scatter__wreck *)wreck;
  const scatter_outcome nothing = {w->broke, w->opened, 0, 0, w->loose, 0, w->effects, 0, 0};
  *outcome = nothing;
  scatter__despawn(w, piece, outcome);
}

SCATTER_API void scatter_strike(scatter_wreck *wreck, const scatter_blow *blow, scatter_outcome *outcome) {
  scatter__wreck *w = (scatter__wreck *)wreck;
  const scatter_outcome nothing = {w->broke, w->opened, 0, 0, w->loose, 0, w->effects, 0, blow->impulse};
  const int struck = scatter__struck(w, blow);
  *outcome = nothing;
  if (struck < 0) return;
  scatter__effect(w, SCATTER_IMPACT, struck, blow->at, outcome);
  const int body = scatter__body(w, struck), chunk = body == struck && w->last > 1 ? w->pieces[struck].parent : body;
  if (scatter__spend(w, struck, outcome)) scatter__spread(w, struck, chunk, blow, outcome);
  if (!outcome->broken_count && !outcome->opened_count) return;
  scatter__redraw(w), scatter__regroup(w, w->nodes[struck].group, outcome);
  for (scatter_group *group = w->loose; group < w->loose + outcome->loose_count; group++) {
    scatter__measure(w, group);
    if (group->particles) scatter__despawn(w, group->pieces[0], outcome);
  }
}

#endif /* SCATTER_IMPLEMENTATION */
