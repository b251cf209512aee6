package vcenter

import (
	"context"
	"fmt"
	"slices"

	"github.com/vmware/govmomi/vapi/tags"
	"golang.org/x/sync/errgroup"

	"github.com/kubectl-vzone/vzone/pkg/inventory"
)

const (
	maxConcurrentReads = 8
	tagsPerBatch       = 250
)

func (c *capture) readTags(ctx context.Context, client *tags.Manager) error {
	categories, err := readItems(ctx, c, "categories", client.ListCategories, client.GetCategory)
	if err != nil {
		return err
	}
	for _, category := range categories {
		c.AddCategory(&inventory.Category{
			ID: category.ID, Name: category.Name,
			IsSingleCardinality: category.Cardinality == "SINGLE",
			AssociableTypes:     category.AssociableTypes,
		})
	}
	remoteTags, err := readItems(ctx, c, "tags", client.ListTags, client.GetTag)
	if err != nil {
		return err
	}
	var ids []string
	tagsByID := map[string]*inventory.Tag{}
	for _, tag := range remoteTags {
		if c.FindCategory(tag.CategoryID) == nil {
			return fmt.Errorf("the category of tag %q is not readable by the account, "+
				"or was created during the capture", tag.Name)
		}
		ids = append(ids, tag.ID)
		tagsByID[tag.ID] = &inventory.Tag{ID: tag.ID, Name: tag.Name, Category: c.FindCategory(tag.CategoryID)}
	}
	c.progress("attachments")
	for batch := range slices.Chunk(ids, tagsPerBatch) {
		if err := c.readAttachments(ctx, client, batch, tagsByID); err != nil {
			return err
		}
	}
	for _, id := range ids {
		c.AddTag(tagsByID[id])
	}
	return nil
}

// readItems calls getItem for each ID that listIDs returns, because vCenter has no batch call. label names the items
// in progress messages.
func readItems[T any](
	ctx context.Context, c *capture, label string,
	listIDs func(context.Context) ([]string, error), getItem func(context.Context, string) (T, error),
) ([]T, error) {
	ids, err := listIDs(ctx)
	if err != nil {
		return nil, err
	}
	items := make([]T, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrentReads)
	for i, id := range ids {
		c.progress(fmt.Sprintf("%s, %d of %d", label, i+1, len(ids)))
		group.Go(func() (err error) {
			items[i], err = getItem(ctx, id)
			return err
		})
	}
	return items, group.Wait()
}

// readAttachments reads the attachments of ids into tagsByID. It splits a batch that fails in two, because vCenter
// limits the response size.
func (c *capture) readAttachments(
	ctx context.Context, client *tags.Manager, ids []string, tagsByID map[string]*inventory.Tag,
) error {
	attachments, err := client.ListAttachedObjectsOnTags(ctx, ids)
	if midpoint := len(ids) / 2; err != nil && midpoint > 0 {
		if err := c.readAttachments(ctx, client, ids[:midpoint], tagsByID); err != nil {
			return err
		}
		return c.readAttachments(ctx, client, ids[midpoint:], tagsByID)
	}
	for _, attachment := range attachments {
		if tag := tagsByID[attachment.TagID]; tag != nil {
			tag.AttachedObjects, tag.PathlessObjectCount = resolveObjects(c, attachment.ObjectIDs)
		}
	}
	return err
}
