# Corrections to Homebox's description, as an OpenAPI Overlay.
# An action that matches nothing fails the run, unless its `x-fixed-when` matches: then Homebox has made the correction.
overlay: 1.1.0
info:
  title: Where Homebox's description differs from its server
  version: "1"
actions:
  - description: There is no /currency
    target: $.paths['/v1/currency']
    remove: true
    x-fixed-when: $.paths['/v1/currencies']
  - description: The currencies are at /currencies
    target: $.paths
    update:
      /v1/currencies:
        get:
          responses:
            "200":
              description: ""
              content: { application/json: { schema: { $ref: "#/components/schemas/currencies.Currency" } } }
    x-fixed-when: $.paths['/v1/currencies']
  - description: The currencies come as a list
    target: $.paths['/v1/currencies'].get.responses['200'].content['application/json']
    update:
      schema: { type: array, items: { $ref: "#/components/schemas/currencies.Currency" } }
  - description: The currencies do not come as one object
    target: $.paths['/v1/currencies'].get.responses['200'].content['application/json'].schema['$ref']
    remove: true
    x-fixed-when: $.paths['/v1/currencies'].get.responses['200'].content['application/json'].schema.items

  - description: There is no /users/change-password
    target: $.paths['/v1/users/change-password']
    remove: true
    x-fixed-when: $.paths['/v1/users/self/change-password']
  - description: The password is changed at /users/self/change-password
    target: $.paths
    update:
      /v1/users/self/change-password:
        put:
          requestBody:
            required: true
            content: { application/json: { schema: { $ref: "#/components/schemas/v1.ChangePassword" } } }
          responses: { "204": { description: "" } }
    x-fixed-when: $.paths['/v1/users/self/change-password']

  - description: Barcode search reads productEAN
    target: $.paths['/v1/products/search-from-barcode'].get.parameters[?(@.name == 'data')]
    update: { name: productEAN, required: true, schema: { maxLength: 80 } }
    x-fixed-when: $.paths['/v1/products/search-from-barcode'].get.parameters[?(@.name == 'productEAN')]

  - description: The notifier test reads no query
    target: $.paths['/v1/notifiers/test'].post.parameters
    remove: true
    x-fixed-when: $.paths['/v1/notifiers/test'].post.requestBody
  - description: The notifier test takes its URL in the body
    target: $.paths['/v1/notifiers/test'].post
    update:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [url], properties: { url: { type: string } } }
    x-fixed-when: $.paths['/v1/notifiers/test'].post.requestBody

  - description: The entity list has more filters
    target: $.paths['/v1/entities'].get
    update:
      parameters:
        - { in: query, name: fields, schema: { type: array, items: { type: string } } }
        - { in: query, name: filterChildren, schema: { type: boolean } }
        - { in: query, name: includeArchived, schema: { type: boolean } }
        - { in: query, name: isLocation, schema: { type: boolean } }
        - { in: query, name: negateTags, schema: { type: boolean } }
        - { in: query, name: onlyWithPhoto, schema: { type: boolean } }
        - { in: query, name: onlyWithoutPhoto, schema: { type: boolean } }
        - { in: query, name: orderBy, schema: { type: string, enum: [name, createdAt, updatedAt, assetId] } }
  - description: Pages count from 1 and hold at least one row
    target: $.paths['/v1/entities'].get.parameters[?(@.name == 'page' || @.name == 'pageSize')].schema
    update: { minimum: 1 }

  - description: There is a label for any entity
    target: $.paths
    update:
      /v1/labelmaker/entity/{id}:
        get:
          parameters:
            - { in: path, name: id, required: true, schema: { type: string } }
            - { in: query, name: print, schema: { type: boolean } }
          responses:
            "200": { description: "", content: { image/png: { schema: { type: string, format: binary } } } }
    x-fixed-when: $.paths['/v1/labelmaker/entity/{id}']

  - description: The QR code's text is required, limited, and unescaped once more than other parameters
    target: $.paths['/v1/qrcode'].get.parameters[?(@.name == 'data')]
    update: { required: true, schema: { maxLength: 4296 }, x-decoded-twice: true }

  - description: The two CSV exports are not JSON
    target: $.paths['/v1/entities/export', '/v1/reporting/bill-of-materials'].get.responses['200'].content
    remove: true
  - description: The two CSV exports are CSV
    target: $.paths['/v1/entities/export', '/v1/reporting/bill-of-materials'].get.responses['200']
    update:
      content: { text/csv: { schema: { type: string } } }

  - description: A refresh returns the new token
    target: $.paths['/v1/users/refresh'].get.responses['200']
    update:
      content:
        application/json:
          schema:
            type: object
            properties: { raw: { type: string }, attachmentToken: { type: string }, expiresAt: { type: string } }
    x-fixed-when: $.paths['/v1/users/refresh'].get.responses['200'].content

  # The generator takes a reply's field as always sent unless it is x-omitempty, and a reply's list as nullable.
  - description: An entity leaves these out when empty
    target: $.components.schemas['repo.EntityOut', 'repo.EntitySummary'].properties['children', 'itemCount', 'totalPrice']
    update: { x-omitempty: true }
  - description: An entity type without a template leaves it out
    target: $.components.schemas['repo.EntityTypeSummary'].properties['defaultTemplate', 'defaultTemplateId']
    update: { x-omitempty: true }
  - description: An attachment leaves these out when empty
    target: $.components.schemas['repo.ItemAttachment'].properties['mimeType', 'thumbnail']
    update: { x-omitempty: true }
  - description: A thumbnail leaves out whatever is empty
    target: $.components.schemas['ent.Attachment'].properties[*]
    update: { x-omitempty: true }
  - description: A top-level tag leaves out its parent
    target: $.components.schemas['repo.TagOut'].properties.parent
    update: { x-omitempty: true }
  - description: A backup leaves these out when empty
    target: $.components.schemas['repo.ExportOut'].properties['artifactPath', 'error']
    update: { x-omitempty: true }
  - description: Single sign-on leaves these out when it is off
    target: $.components.schemas['v1.OIDCStatus'].properties['autoRedirect', 'buttonText']
    update: { x-omitempty: true }
  - description: A user without single sign-on has null for these
    target: $.components.schemas['repo.UserOut'].properties['oidcIssuer', 'oidcSubject']
    update: { nullable: true }
  - description: A template without a place has null for it
    target: $.components.schemas['repo.EntityTemplateOut'].properties.defaultLocation
    update: { nullable: true }
  - description: An entity's lists are never null
    target: $.components.schemas['repo.EntityOut', 'repo.EntitySummary'].properties['attachments', 'fields', 'tags']
    update: { nullable: false }
  - description: A page of entities is never null
    target: $.components.schemas['repo.EntityListResult', 'repo.PaginationResult-repo_EntitySummary'].properties.items
    update: { nullable: false }
  - description: A branch of the tree is never null
    target: $.components.schemas['repo.TreeItem'].properties.children
    update: { nullable: false }
