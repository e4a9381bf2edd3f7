/* Runs scatter.h for the Go tests. Each line of its input is a command, and each gets a line of JSON back. */
#define SCATTER_IMPLEMENTATION
#include "../scatter.h"

#include <inttypes.h>
#include <locale.h>

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #holds), exit(1)))

static scatter_build *build;
static scatter_error error;

/* ---- An engine's own allocator and reader, which count, and can fail or wait ---- */

static long live, allocations, failing = -1, reads, uploads, waits;
static int slow;

static void *allocate(void *user, size_t size) {
  CHECK(user == &live && size > 0);
  if (allocations++ == failing) return NULL;
  live++;
  return malloc(size);
}

static void deallocate(void *user, void *memory) {
  CHECK(user == &live && memory);
  live--;
  free(memory);
}

static void release(void *user, void *uploaded) {
  (void)user;
  uploads--;
  free(uploaded);
}

/* Files that are served in place of the folder's. */
static struct {
  const char *name;
  const uint8_t *data;
  size_t size;
} served[256];
static size_t served_count;

static scatter_result read_file(void *user, const char *path, void **data, size_t *size) {
  const scatter_options own = {user, allocate, deallocate, NULL, NULL};
  if (slow && waits++ % 2 == 0) return SCATTER_LATER;
  reads++;
  for (size_t i = served_count; i-- > 0;) {
    if (strcmp(strrchr(path, '/') + 1, served[i].name)) continue;
    *data = NULL;
    if (!(*size = served[i].size)) return SCATTER_OK;
    if (!(*data = allocate(user, *size))) return SCATTER_NO_MEMORY;
    memcpy(*data, served[i].data, *size);
    return SCATTER_OK;
  }
  return scatter__fread(&own, path, data, size);
}

static const scatter_options options = {&live, allocate, deallocate, read_file, release};

/* ---- JSON ---- */

static void put_text(const char *key, const char *text) {
  printf("\"%s\":\"", key);
  for (; text && *text; text++) printf((unsigned char)*text < 32 || *text == '"' || *text == '\\' ? "\\u%04x" : "%c", *text);
  printf("\",");
}

static void put_number(const char *key, double number) { printf("\"%s\":%.17g,", key, number); }

static void put_numbers(const char *key, const double *numbers, size_t count) {
  printf("\"%s\":[", key);
  for (size_t i = 0; i < count; i++) printf("%s%.17g", i ? "," : "", numbers[i]);
  printf("],");
}

static void put_bytes(const char *key, const void *bytes, size_t size) {
  printf("\"%s\":\"", key);
  for (size_t i = 0; bytes && i < size; i++) {
    putchar("0123456789abcdef"[((const uint8_t *)bytes)[i] >> 4]), putchar("0123456789abcdef"[((const uint8_t *)bytes)[i] & 15]);
  }
  printf("\",");
}

/* Runs a statement for each member of an array of objects. Every field ends in a comma, so a last one closes the object. */
#define PUT_EACH(key, i, count, ...)       \
  do {                                     \
    printf("\"%s\":[", key);               \
    for (size_t i = 0; i < (count); i++) { \
      printf(i ? ",{" : "{");              \
      __VA_ARGS__;                         \
      printf("\"\":0}");                   \
    }                                      \
    printf("],");                          \
  } while (0)

static void put_collider(const scatter_collider *c) {
  put_text("Type", c->shape == SCATTER_CAPSULE ? "capsule" : c->shape == SCATTER_HULL ? "hull" : "mesh");
  put_numbers("At", c->at, 3), put_number("Radius", c->radius), put_number("Height", c->height);
  put_bytes("Points", c->points, 12 * c->point_count), put_text("Mesh", c->mesh);
}

static void put_kind(const scatter_kind *k) {
  put_text("Name", k->name), put_text("Asset", k->asset), put_text("Pieces", k->pieces), put_numbers("Min", k->min, 3), put_numbers("Max", k->max, 3);
  PUT_EACH("Properties", i, k->property_count, (put_text("Name", k->properties[i].name), put_text("Value", k->properties[i].value)));
  PUT_EACH("Colliders", i, k->collider_count, put_collider(&k->colliders[i]));
}

static void put_thing(const scatter_thing *t) {
  printf("\"ID\":%" PRIu64 ",\"Hidden\":%s,", t->id, t->hidden ? "true" : "false");
  put_text("Label", t->label), put_text("Layer", t->layer ? t->layer->name : ""), put_text("Kind", t->kind->name), put_text("Pieces", t->kind->pieces);
  put_numbers("Position", t->position, 3), put_numbers("Rotation", t->rotation, 4), put_numbers("Scale", t->scale, 3);
  put_number("Colliders", (double)t->collider_count);
}

static void put_patch(scatter_patch *patch) {
  scatter_vertex *vertices = malloc(patch->vertex_count * sizeof *vertices);
  uint16_t *indices = malloc(patch->index_count * sizeof *indices);
  scatter_merge(build, patch, vertices, indices);
  put_text("Layer", patch->layer->name), put_numbers("Offset", patch->offset, 3), put_number("Solid", (double)patch->solid_count);
  put_bytes("Vertices", vertices, patch->vertex_count * sizeof *vertices), put_bytes("Indices", indices, 2 * patch->index_count);
  printf("\"Fresh\":%s,", patch->user ? "false" : "true");
  if (!patch->user) patch->user = malloc(1), uploads++;
  free(vertices), free(indices);
}

static void put_batch(const scatter_batch *b) {
  put_text("Layer", b->layer->name), put_number("Kind", (double)(b->kind - b->layer->kinds)), put_number("LOD", (double)(b->lod - b->kind->lods));
  put_text("Mesh", b->lod->mesh), put_bytes("Instances", b->instances, b->instance_count * sizeof *b->instances);
}

static void put_part(const scatter_part *p) {
  const scatter_material *m = p->material;
  put_bytes("Positions", p->positions, 12 * p->vertex_count), put_bytes("Normals", p->normals, 12 * p->vertex_count);
  put_bytes("UVs", p->uvs, 8 * p->vertex_count), put_bytes("Colors", p->colors, 12 * p->vertex_count);
  put_bytes("Indices", p->indices, 4 * p->index_count), put_text("Name", m->name), put_bytes("Color", m->color, sizeof m->color);
  put_number("Cutoff", m->cutoff), put_bytes("Image", m->image.data, m->image.size), put_text("ImageFile", m->image_file);
}

#include "damage.h"

/* ---- Commands ---- */

static char line[4096];

static const char *text(void) { return strtok(NULL, "\t\n"); }
static double number(void) { return strtod(text(), NULL); }
static void numbers(double *into, size_t count) {
  for (size_t i = 0; i < count; i++) into[i] = number();
}

static scatter_result run_open(void) {
  scatter_close(build);
  CHECK(!live && !uploads);
  setlocale(LC_NUMERIC, "");
  scatter_result result = scatter_open(text(), &options, &build, &error);
  setlocale(LC_NUMERIC, "C");
  if (!build) return result;
  PUT_EACH("Layers", l, build->layer_count, PUT_EACH("Kinds", k, build->layers[l].kind_count, put_kind(&build->layers[l].kinds[k])));
  PUT_EACH("Things", i, build->object_count, put_thing(&build->objects[i]));
  return result;
}

static scatter_result run_sums(void) {
  scatter_file *file;
  scatter_result result = scatter_read(build, text(), &file, &error);
  if (result) return result;
  PUT_EACH("Sums", n, file->size + 1, {
    uint8_t *exact = memcpy(malloc(n), file->data, n); /* so that a byte too many is noticed */
    printf("\"XXH3\":%" PRIu64 ",\"CRC\":%" PRIu32 ",", scatter__hash(exact, n), scatter__crc(&((scatter__build *)build)->crc, exact, n));
    free(exact);
  });
  put_bytes("Linear", ((scatter__build *)build)->linear, 4 * 256);
  scatter_free(file);
  return result;
}

static scatter_result run_stream(void) {
  double margin = number(), eyes[12];
  size_t count = (size_t)number();
  numbers(eyes, 3 * count);
  return scatter_stream(build, eyes, count, margin, &error);
}

static scatter_result run_choose(void) {
  scatter_camera camera;
  scatter_view view;
  numbers(camera.eye, 3), numbers(camera.anchor, 3), numbers(camera.view_projection, 16);
  scatter_result result = scatter_choose(build, &camera, &view, &error);
  PUT_EACH("Patches", i, view.patch_count, put_patch(view.patches[i]));
  PUT_EACH("Batches", i, view.batch_count, put_batch(&view.batches[i]));
  PUT_EACH("Runs", i, view.run_count, put_bytes("Plants", view.runs[i].plants, 64 * view.runs[i].plant_count));
  return result;
}

static scatter_result run_near(void) {
  const scatter_thing *things;
  size_t count;
  double ball[4];
  numbers(ball, 4);
  scatter_result result = scatter_near(build, ball, ball[3], (int)number(), &things, &count, &error);
  PUT_EACH("Things", i, count, put_thing(&things[i]));
  return result;
}

/* Asks again, around the first thing of an answer. */
static scatter_result run_beside(void) {
  const scatter_thing *things;
  size_t count;
  double ball[4];
  numbers(ball, 4);
  CHECK(!scatter_near(build, ball, 1, 0, &things, &count, &error) && count);
  scatter_result result = scatter_near(build, things[0].position, ball[3], 0, &things, &count, &error);
  PUT_EACH("Things", i, count, put_thing(&things[i]));
  return result;
}

static scatter_result run_find(void) {
  scatter_thing thing;
  scatter_result result = scatter_find(build, text(), &thing, &error);
  PUT_EACH("Things", i, thing.kind != NULL, put_thing(&thing));
  return result;
}

static scatter_result run_hide(void) {
  scatter_thing thing;
  uint64_t id = strtoull(text(), NULL, 10);
  scatter_result result = scatter_hide(build, id, (int)number(), &thing, &error);
  PUT_EACH("Things", i, thing.kind != NULL, put_thing(&thing));
  return result;
}

static scatter_result run_model(void) {
  scatter_model *model;
  scatter_result result = scatter_read_model(build, text(), &model, &error);
  if (model) PUT_EACH("Parts", i, model->part_count, put_part(&model->parts[i]));
  scatter_free(model);
  return result;
}

static scatter_pieces *pieces;
static scatter_wreck *wreck;

static void put_piece(const scatter_piece *p) {
  printf("\"Parent\":%d,\"Level\":%d,\"Closed\":%zu,", p->parent, p->level, p->closed);
  put_text("Substance", p->substance->name), put_number("Volume", p->volume), put_number("Mass", p->mass), put_numbers("Center", p->center, 3);
  PUT_EACH("Shapes", i, p->hull_count, put_collider(&p->hulls[i]));
  PUT_EACH("Parts", i, p->model.part_count, put_part(&p->model.parts[i]));
}

static void put_bond(const scatter_bond *b) {
  printf("\"A\":%d,\"B\":%d,", b->a, b->b);
  put_number("Area", b->area), put_number("Strength", b->strength), put_numbers("At", b->at, 3), put_numbers("Normal", b->normal, 3);
  if (b->hinge) printf("\"Hinge\":{"), put_numbers("Limits", b->limits, b->limited ? 2 : 0), printf("\"\":0},");
}

static scatter_result run_pieces(void) {
  scatter_free(pieces);
  scatter_result result = scatter_read_pieces(build, text(), &pieces, &error);
  if (result) return result;
  PUT_EACH("Pieces", i, pieces->piece_count, put_piece(&pieces->pieces[i]));
  PUT_EACH("Bonds", i, pieces->bond_count, put_bond(&pieces->bonds[i]));
  return result;
}

static scatter_result run_wreck(void) {
  scatter_thing thing;
  thing.id = strtoull(text(), NULL, 10), thing.scale[0] = thing.scale[1] = thing.scale[2] = number();
  scatter_free(wreck);
  return scatter_new_wreck(pieces, &thing, (int)number(), &wreck, &error);
}

static void put_ints(const char *key, const int *values, size_t count) {
  printf("\"%s\":[", key);
  for (size_t i = 0; i < count; i++) printf("%s%d", i ? "," : "", values[i]);
  printf("],");
}

static scatter_result put_outcome(const scatter_outcome *o) {
  static const char *const events[] = {"impact", "break", "despawn"};
  put_bytes("Drawn", wreck->drawn, pieces->piece_count);
  printf("\"Outcome\":{");
  put_ints("Broken", o->broken, o->broken_count), put_ints("Opened", o->opened, o->opened_count), put_number("Impulse", o->impulse);
  PUT_EACH("Loose", i, o->loose_count, {
    const scatter_group *g = &o->loose[i];
    put_ints("Pieces", g->pieces, g->piece_count), put_number("Volume", g->volume), put_number("Mass", g->mass), put_numbers("Center", g->center, 3);
    put_number("Timeout", g->timeout), printf("\"Particles\":%s,", g->particles ? "true" : "false");
  });
  PUT_EACH("Effects", i, o->effect_count, {
    const scatter_effect *e = &o->effects[i];
    put_text("Event", events[e->event]), put_text("Particles", e->particles), put_text("Decal", e->decal), put_numbers("At", e->at, 3);
  });
  printf("\"\":0},");
  return SCATTER_OK;
}

static scatter_result run_strike(void) {
  scatter_blow blow;
  scatter_outcome outcome;
  numbers(blow.at, 3), blow.impulse = number(), blow.radius = number();
  int piece = (int)number();
  blow.piece = piece < 0 ? NULL : &pieces->pieces[piece];
  scatter_strike(wreck, &blow, &outcome);
  return put_outcome(&outcome);
}

static scatter_result run_remove(void) {
  scatter_outcome outcome;
  scatter_remove(wreck, (int)number(), &outcome);
  return put_outcome(&outcome);
}

static scatter_result run_verify(void) { return scatter_verify(build, &error); }
static scatter_result run_slow(void) { return slow = 1, SCATTER_OK; }
static scatter_result run_damage(void) {
  const char *folder = text();
  return damage(folder, (int)number()), SCATTER_OK;
}
static scatter_result run_starve(void) { return starve(text()), SCATTER_OK; }

int main(void) {
  static const struct {
    const char *name;
    scatter_result (*run)(void);
  } commands[] = {{"open", run_open}, {"sums", run_sums},   {"stream", run_stream}, {"choose", run_choose}, {"near", run_near},     {"find", run_find},
                  {"hide", run_hide}, {"model", run_model}, {"verify", run_verify}, {"slow", run_slow},     {"damage", run_damage}, {"starve", run_starve},
                  {"pieces", run_pieces}, {"wreck", run_wreck}, {"strike", run_strike}, {"remove", run_remove}, {"beside", run_beside}};
  while (fgets(line, sizeof line, stdin)) {
    const char *name = strtok(line, "\t\n");
    size_t i = 0;
    while (strcmp(commands[i].name, name)) CHECK(++i < sizeof commands / sizeof *commands);
    error.message[0] = 0, reads = 0;
    printf("{");
    scatter_result result = commands[i].run();
    put_text("Message", error.message);
    printf("\"Reads\":%ld,\"Uploads\":%ld,\"Live\":%ld,\"Result\":%d}\n", reads, uploads, live, (int)result);
    fflush(stdout);
  }
  scatter_close(build), scatter_free(wreck), scatter_free(pieces);
  CHECK(!live && !uploads);
  return 0;
}
