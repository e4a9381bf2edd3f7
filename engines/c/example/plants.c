/* Draws what scatter_choose lists: patches, near meshes and the far forest. This is the file to take into an engine. */
#include "example.h"

/* The attributes of plant.glsl. A near mesh has those from GROUND on once an instance. */
enum { POSITION, NORMAL, UV, COLOR, GROUND, SEED, SWAY, FOOT, TINT, SHADES, ROWS };

typedef struct buffers {
  GLuint array, vertices, indices;
} buffers;

typedef struct textures {
  GLuint atlas, impostors, normals;
} textures;

/* A model on the GPU. */
typedef struct mesh {
  const char *name;
  scatter_model *model;
  GLuint *arrays, *textures; /* for each part */
  struct mesh *next;
} mesh;

static GLuint plant_program, far_program, instance_buffer, far_array;

static void use_layer(const frame *f, scatter_layer *layer) {
  if (!layer->user) {
    textures *t = layer->user = zeros(1, sizeof *t);
    t->atlas = upload_levels(f->build, layer->atlas, layer->atlas_count);
    if (layer->forest.level_count) t->impostors = upload_levels(f->build, layer->forest.impostors, layer->forest.level_count);
    if (layer->forest.level_count) t->normals = upload_levels(f->build, layer->forest.normals, layer->forest.level_count);
  }
  set("viewDistance", 1, layer->view_distance, 0, 0, 0), set("fadeRange", 1, layer->fade_range, 0, 0, 0);
  set("groundBlend", 1, layer->ground_blend, 0, 0, 0), set("grass", 1, layer->grass, 0, 0, 0);
}

static void use_plant_program(const frame *f, int instanced) {
  const double blows = f->seconds >= 0;
  if (!plant_program) plant_program = make_program("plant.glsl"), glGenBuffers(1, &instance_buffer);
  use_program(plant_program, f);
  set("instanced", 1, instanced, 0, 0, 0), set("seconds", 1, f->seconds, 0, 0, 0);
  set("wind", 2, blows * f->build->wind[0], blows * f->build->wind[1], 0, 0);
}

/* ---- Patches ---- */

static buffers *upload_patch(const scatter_build *build, const scatter_patch *patch) {
  const size_t size = sizeof(scatter_vertex);
  scatter_vertex *vertices = zeros(patch->vertex_count, size);
  uint16_t *indices = zeros(patch->index_count, 2);
  scatter_merge(build, patch, vertices, indices);
  buffers *b = zeros(1, sizeof *b);
  glGenVertexArrays(1, &b->array), glBindVertexArray(b->array);
  b->vertices = make_buffer(GL_ARRAY_BUFFER, vertices, patch->vertex_count * size);
  b->indices = make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, patch->index_count * 2);
  attribute(POSITION, 3, GL_FLOAT, size, offsetof(scatter_vertex, position), 0);
  attribute(NORMAL, 3, GL_BYTE, size, offsetof(scatter_vertex, normal), 0);
  attribute(UV, 2, GL_UNSIGNED_SHORT, size, offsetof(scatter_vertex, uv), 0);
  attribute(COLOR, 3, GL_UNSIGNED_BYTE, size, offsetof(scatter_vertex, tint), 0);
  attribute(GROUND, 4, GL_UNSIGNED_BYTE, size, offsetof(scatter_vertex, color), 0);
  attribute(SEED, 1, GL_UNSIGNED_BYTE, size, offsetof(scatter_vertex, seed), 0);
  attribute(SWAY, 3, GL_FLOAT, size, offsetof(scatter_vertex, height), 0);
  attribute(FOOT, 3, GL_FLOAT, size, offsetof(scatter_vertex, foot), 0);
  free(vertices), free(indices);
  return b;
}

void release_patch(void *user, void *uploaded) {
  buffers *b = uploaded;
  (void)user;
  glDeleteVertexArrays(1, &b->array), glDeleteBuffers(1, &b->vertices), glDeleteBuffers(1, &b->indices), free(b);
}

static void draw_indices(size_t first, size_t end, int cut, cost *spent) {
  if (first == end) return;
  set("cut", 1, cut, 0, 0, 0);
  glDrawElements(GL_TRIANGLES, (GLsizei)(end - first), GL_UNSIGNED_SHORT, (void *)(2 * first));
  spent->draw_calls++;
}

static void draw_patches(const frame *f, const scatter_view *view, cost *spent) {
  use_plant_program(f, 0);
  set("factor", 3, 1, 1, 1, 0);
  for (size_t i = 0; i < view->patch_count; i++) {
    scatter_patch *patch = view->patches[i];
    if (!i || patch->layer != view->patches[i - 1]->layer) {
      use_layer(f, patch->layer);
      set("band", 2, patch->layer->close_distance, 1e30, 0, 0);
      glBindTexture(GL_TEXTURE_2D, ((textures *)patch->layer->user)->atlas);
    }
    if (!patch->user) patch->user = upload_patch(f->build, patch);
    glBindVertexArray(((buffers *)patch->user)->array);
    set_place("offset", f, patch->offset[0], patch->offset[1], patch->offset[2]);
    const size_t solid = patch->layer->split_alpha ? patch->solid_count : 0;
    draw_indices(0, solid, 0, spent), draw_indices(solid, patch->index_count, 1, spent);
    spent->vertices += patch->vertex_count;
  }
}

/* ---- Near meshes ---- */

static void upload_floats(GLuint index, int count, const float *values, size_t vertices) {
  if (!values) return;
  make_buffer(GL_ARRAY_BUFFER, values, vertices * (size_t)count * sizeof *values);
  attribute(index, count, GL_FLOAT, 0, 0, 0);
}

/* Meshes are few, and stay until the program ends. */
static mesh *upload_mesh(const scatter_build *build, const char *name) {
  static mesh *all;
  const size_t size = sizeof(scatter_instance);
  for (mesh *m = all; m; m = m->next) {
    if (!strcmp(m->name, name)) return m;
  }
  mesh *m = zeros(1, sizeof *m);
  m->name = strcpy(zeros(strlen(name) + 1, 1), name); /* a build's own goes when it is closed */
  m->next = all, all = m;
  check(scatter_read_model(build, name, &m->model, &error));
  m->arrays = zeros(m->model->part_count, sizeof(GLuint)), m->textures = zeros(m->model->part_count, sizeof(GLuint));
  for (size_t i = 0; i < m->model->part_count; i++) {
    const scatter_part *part = &m->model->parts[i];
    m->textures[i] = upload_material(build, part->material);
    glGenVertexArrays(1, &m->arrays[i]), glBindVertexArray(m->arrays[i]);
    upload_floats(POSITION, 3, part->positions, part->vertex_count), upload_floats(NORMAL, 3, part->normals, part->vertex_count);
    upload_floats(UV, 2, part->uvs, part->vertex_count), upload_floats(COLOR, 3, part->colors, part->vertex_count);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, part->indices, 4 * part->index_count);
    glBindBuffer(GL_ARRAY_BUFFER, instance_buffer);
    attribute(GROUND, 4, GL_UNSIGNED_BYTE, size, offsetof(scatter_instance, color), 1);
    attribute(SEED, 1, GL_UNSIGNED_BYTE, size, offsetof(scatter_instance, seed), 1);
    attribute(SWAY, 1, GL_FLOAT, size, offsetof(scatter_instance, height), 1);
    attribute(TINT, 3, GL_UNSIGNED_BYTE, size, offsetof(scatter_instance, tint), 1);
    attribute(SHADES, 4, GL_UNSIGNED_BYTE, size, offsetof(scatter_instance, shades), 1);
    for (GLuint row = 0; row < 3; row++) attribute(ROWS + row, 4, GL_FLOAT, size, 16 * row, 1);
  }
  return m;
}

static void draw_batch(const frame *f, const scatter_batch *batch, cost *spent) {
  if (!batch->lod->user) batch->lod->user = upload_mesh(f->build, batch->lod->mesh);
  const mesh *m = batch->lod->user;
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer);
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->instance_count * sizeof *batch->instances), batch->instances, GL_STREAM_DRAW);
  set("band", 2, batch->lod->from, batch->lod->to, 0, 0), set("kindSway", 2, batch->kind->bend, batch->kind->flutter, 0, 0);
  for (size_t i = 0; i < m->model->part_count; i++) {
    const scatter_part *part = &m->model->parts[i];
    const float *color = part->material->color;
    set("factor", 3, color[0], color[1], color[2], 0), set("cut", 1, part->material->cutoff > 0, 0, 0, 0);
    glBindTexture(GL_TEXTURE_2D, m->textures[i]), glBindVertexArray(m->arrays[i]);
    if (!part->colors) glVertexAttrib3f(COLOR, 1, 1, 1);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->index_count, GL_UNSIGNED_INT, NULL, (GLsizei)batch->instance_count);
    spent->draw_calls++;
    if (!i || part->positions != part[-1].positions) spent->vertices += part->vertex_count * batch->instance_count;
  }
}

/* An object is drawn as a plant in the sun that never fades. */
void draw_objects(const frame *f) {
  cost uncounted = {0, 0};
  use_plant_program(f, 1);
  set("viewDistance", 1, 1e30, 0, 0, 0), set("fadeRange", 1, 0, 0, 0, 0), set("groundBlend", 1, 0, 0, 0, 0), set("grass", 1, 0, 0, 0, 0);
  for (const scatter_thing *o = f->build->objects; o < f->build->objects + f->build->object_count; o++) {
    scatter_instance instance = {.tint = {255, 255, 255}, .height = 1};
    const double *q = o->rotation;
    for (int r = 0; r < 3; r++) {
      int s = (r + 1) % 3, t = (r + 2) % 3;
      instance.transform[r][r] = (float)(o->scale[0] * (1 - 2 * (q[s] * q[s] + q[t] * q[t])));
      instance.transform[r][s] = (float)(o->scale[0] * 2 * (q[r] * q[s] - q[3] * q[t]));
      instance.transform[r][t] = (float)(o->scale[0] * 2 * (q[r] * q[t] + q[3] * q[s]));
      instance.transform[r][3] = (float)(o->position[r] - f->camera.anchor[r]);
    }
    if (!o->hidden) draw_batch(f, &(scatter_batch){NULL, o->kind, o->kind->lods, &instance, 1}, &uncounted);
  }
}

/* ---- The far forest ---- */

/* Draws the runs of one layer in one call. */
static void draw_forest(const frame *f, const scatter_run *runs, const scatter_run *end, cost *spent) {
  scatter_layer *layer = runs->layer;
  size_t count = 0, at = 0;
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer);
  if (!far_program) {
    far_program = make_program("far.glsl");
    glGenVertexArrays(1, &far_array), glBindVertexArray(far_array);
    for (GLuint i = 0; i < 4; i++) attribute(i, 4, GL_UNSIGNED_INT, 64, 16 * i, 1);
  }
  for (const scatter_run *run = runs; run < end; run++) count += run->plant_count;
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(64 * count), NULL, GL_STREAM_DRAW);
  for (const scatter_run *run = runs; run < end; at += run++->plant_count) {
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(64 * at), (GLsizeiptr)(64 * run->plant_count), run->plants);
  }
  use_program(far_program, f), use_layer(f, layer);
  set("farDistance", 1, layer->far_distance, 0, 0, 0), set("detail", 1, layer->forest.detail, 0, 0, 0);
  set("tiles", 3, (double)layer->forest.columns, (double)layer->forest.rows, (double)layer->forest.side, 0);
  glActiveTexture(GL_TEXTURE1), glBindTexture(GL_TEXTURE_2D, ((textures *)layer->user)->normals);
  glActiveTexture(GL_TEXTURE0), glBindTexture(GL_TEXTURE_2D, ((textures *)layer->user)->impostors);
  glBindVertexArray(far_array), glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
  spent->draw_calls++, spent->vertices += 4 * count;
}

cost draw_plants(const frame *f, const scatter_view *view) {
  cost spent = {0, 0};
  use_plant_program(f, 1);
  for (size_t i = 0; i < view->batch_count; i++) use_layer(f, view->batches[i].layer), draw_batch(f, &view->batches[i], &spent);
  draw_patches(f, view, &spent);
  for (size_t first = 0, end = 0; first < view->run_count; first = end) {
    while (end < view->run_count && view->runs[end].layer == view->runs[first].layer) end++;
    draw_forest(f, view->runs + first, view->runs + end, &spent);
  }
  return spent;
}
